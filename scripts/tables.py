"""Write a study's tables as CSV, Markdown and LaTeX."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.report.tables import write_tables

    run_job(write_tables)
