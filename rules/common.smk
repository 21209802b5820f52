# What the rules share: how a job is called, and what it asks for.

import json

from joblib import cpu_count
from snakemake.exceptions import IncompleteCheckpointException

from softcut.study.files import digest
from softcut.study.jobs.fingerprint import fingerprint

PYTHON, SCRIPT = sys.executable, ROOT / "scripts" / "job.py"
# -P keeps scripts/ off the module path. Standard input has no limit on its length.
CALL = "exec {PYTHON:q} -P -X faulthandler {SCRIPT:q} {params.files:q} 2> {log:q} <<< {params.call:q}"

# Without .snakemake/, a changed param goes unnoticed. Then this input is new, and starts every job.
RECORDS_BEGAN = Path(".snakemake", "records_began")
if not RECORDS_BEGAN.exists():
    RECORDS_BEGAN.parent.mkdir(exist_ok=True)
    RECORDS_BEGAN.touch()


def call(function, settings, **fixed):
    """A param with a function of softcut.study, its settings, and a hash of the code it reaches."""
    path = f"softcut.study.{function}"
    return lambda wildcards: json.dumps(
        {"function": path, "code": fingerprint(path), **settings(**fixed, **wildcards)}
    )


def after(*names):
    """A param with a hash of the calls of `table` and of these rules, for the job's datasets.

    A job that fails or is stopped leaves no output and no record, so its change would be forgotten.
    """

    def calls(study, dataset):
        later = (getattr(rules, name).params.call({"study": study, "dataset": dataset}) for name in names)
        return [rules.table.params.call({"dataset": dataset}), *later]

    datasets = lambda w: [w.dataset] if w.get("dataset") else JOBS.datasets_of(w.study)
    return lambda w: digest([calls(w.study, dataset) for dataset in datasets(w)])


def named_files(wildcards, input, output):
    """The function also gets each input and output that has a name."""
    return json.dumps(dict([*input.items(), *output.items()]))


def needs(minutes):
    # Jobs that take turns on a core need more CPU time, which also blurs the measured timings.
    share = lambda wildcards: 1000 // cpu_count() if workflow.local_exec else 0
    return {"mem_mb": 2000, "runtime": minutes, "machine_permille": share}


def unfinished_downloads(datasets):
    """Snakemake looks at a job's inputs afresh whenever one of these has been tried."""
    for dataset in sorted(JOBS.datasets.due.intersection(datasets)):
        try:
            checkpoints.download.get(dataset=dataset)
        except IncompleteCheckpointException:
            yield paths.DOWNLOAD.format(dataset=dataset)


def retries(study=None):
    """Downloads that failed before. A job that waits for them is not redone if they fail again."""
    datasets = lambda wildcards: JOBS.datasets_of(study or wildcards.get("study"))
    return lambda wildcards: unfinished_downloads(JOBS.datasets.retried.intersection(datasets(wildcards)))
