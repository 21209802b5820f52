"""Write a study's figures as PNG and PDF."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.report.figures import write_figures

    run_job(write_figures)
