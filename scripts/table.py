"""Read a dataset's raw files into its table."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.data.readers import write_table

    run_job(write_table)
