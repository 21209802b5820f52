"""Runs one job of the workflow. Its standard input is JSON, with a function and its settings."""

import gc
import json
import sys
from pathlib import Path

from pydantic import validate_call

from softcut.evaluation.files import RunError
from softcut.evaluation.importing import resolve
from softcut.evaluation.isolation import end_with_the_run

if __name__ == "__main__":
    end_with_the_run()
    sys.path.append(str(Path(__file__).parents[1]))  # Snakemake imports from beside the Snakefile
    settings = json.loads(sys.stdin.buffer.read())
    del settings["fingerprint"]  # which is there for Snakemake to compare
    try:
        # Pydantic turns the JSON back into the types that the function declares.
        validate_call(resolve(settings.pop("function")))(**settings)
    except RunError as error:
        sys.exit(f"Error: {error}")
    gc.freeze()  # spares the exit a last collection
