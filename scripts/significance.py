"""Test pairs of methods on each dataset."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.significance import write_tests

    run_job(write_tests)
