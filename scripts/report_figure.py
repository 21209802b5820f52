"""Write one figure as PNG and PDF."""

from softcut.study.files import run_job
from softcut.study.report.figures import write_figure

if __name__ == "__main__":
    run_job(write_figure)
