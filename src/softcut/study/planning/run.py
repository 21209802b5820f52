"""The state of one Snakemake run: its lock, and the datasets that it still has to fetch."""

import sys
from pathlib import Path

from filelock import FileLock, Timeout

from softcut.study import layout
from softcut.study.data.advice import how_to_supply
from softcut.study.data.store import held_copy
from softcut.study.files import read_json
from softcut.study.planning.plan import Plan


class Run:
    def __init__(self, plan: Plan, *, main_process: bool, dry: bool) -> None:
        self.plan = plan
        listed = {dataset for study in plan.studies.values() for dataset in study.datasets}
        self._absent = {dataset for dataset in listed if not self.is_held(dataset)}
        if not main_process:
            return
        Path(layout.STARTED).parent.mkdir(exist_ok=True)
        Path(layout.STARTED).touch()
        # The operating system frees this lock when the process ends, however it ends.
        self._lock = FileLock(layout.LOCK)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            if dry:
                return
            sys.exit("Another run is using this folder. Wait for it, or stop it first.")
        # Without the record of the last attempt, Snakemake makes a new one.
        for dataset in self._absent:
            _attempt(dataset).unlink(missing_ok=True)
        # Snakemake sees a batch only by its list of files, so a list with a gap must go.
        for job in plan.jobs.values():
            if not all(Path(path).exists() for path in job.tasks):
                Path(job.path).unlink(missing_ok=True)

    def is_held(self, dataset: str) -> bool:
        return held_copy(dataset, self.plan.config.datasets[dataset].copies) is not None

    def wanted(self, study: str) -> list[str]:
        """The study's datasets that were not here when the run began."""
        return [name for name in self.plan.studies[study].datasets if name in self._absent]

    def attempts(self, study: str) -> list[str]:
        return [str(_attempt(dataset)) for dataset in self.wanted(study)]

    def report_missing(self) -> None:
        failed = [d for d in sorted(self._absent) if _attempt(d).exists() and not self.is_held(d)]
        if not failed:
            return
        lines = [f"\nMissing from the results, because no source had them: {', '.join(failed)}."]
        for dataset in failed:
            lines.append(f"\n{how_to_supply(dataset, self.plan.config.datasets[dataset].files)}")
            lines += [f"    {problem}" for problem in read_json(_attempt(dataset))["problems"]]
        lines.append("\nThe next run tries again.")
        print("\n".join(lines), file=sys.stderr)


def _attempt(dataset: str) -> Path:
    return Path(layout.ATTEMPT.format(dataset=dataset))
