"""Gather a study's scores, and describe the run."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.stages.scores import write_scores

    run_job(write_scores)
