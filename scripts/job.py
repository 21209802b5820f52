"""Runs one job of the workflow: job.py FILES < CALL.

Both are JSON. CALL names a function and gives its settings, and FILES adds the rule's named files.
"""

import gc
import json
import sys
from pathlib import Path

from softcut.study.files import JobError
from softcut.study.importing import resolve
from softcut.study.stages.isolation import end_with_the_run

if __name__ == "__main__":
    end_with_the_run()
    sys.path.append(str(Path(__file__).parents[1]))  # Snakemake imports from beside the Snakefile
    settings = json.loads(sys.stdin.buffer.read()) | json.loads(sys.argv[1])
    # These two are hashes, which are there for Snakemake to compare.
    del settings["code"]
    settings.pop("depends_on", None)
    try:
        resolve(settings.pop("function"))(**settings)
    except JobError as error:
        sys.exit(f"Error: {error}")
    gc.freeze()  # spares the exit a last collection
