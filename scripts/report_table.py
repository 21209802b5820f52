"""Write one table as CSV, Markdown and LaTeX."""

from softcut.study.files import run_job
from softcut.study.report.tables import write_table

if __name__ == "__main__":
    run_job(write_table)
