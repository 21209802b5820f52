"""Give a verdict on each claim of the papers."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.claims.verdicts import write_claims

    run_job(write_claims)
