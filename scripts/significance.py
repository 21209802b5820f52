"""Test pairs of methods on each dataset."""

from softcut.study.files import run_job
from softcut.study.stages.significance import write_tests

if __name__ == "__main__":
    run_job(write_tests)
