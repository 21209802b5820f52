"""Fetch one dataset, and record the attempt."""

from softcut.study.data.sources import download
from softcut.study.files import run_job

if __name__ == "__main__":
    run_job(download)
