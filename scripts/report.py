"""Write the report as an HTML page, and its summary as Markdown."""

from softcut.study.files import quick_imports, run_job

if __name__ == "__main__":
    with quick_imports():
        from softcut.study.report.pages import write_report

    run_job(write_report)
