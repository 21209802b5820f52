"""Fetch one dataset, and record the attempt."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.data.sources import download

    run_job(download)
