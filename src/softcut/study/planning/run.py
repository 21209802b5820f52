"""The state of one Snakemake run: its lock, and the datasets that it still has to fetch."""

import sys
import tempfile
import time
from pathlib import Path

from filelock import FileLock, Timeout

from softcut.study import layout
from softcut.study.data.advice import how_to_supply
from softcut.study.data.store import held_copy
from softcut.study.files import JobError, read_json, write_atomically
from softcut.study.importing import resolve
from softcut.study.planning.config import ConfigError
from softcut.study.planning.datasets import hashes, is_supplied
from softcut.study.planning.plan import Plan
from softcut.study.planning.schema import OwnDataset, PublicDataset


class Run:
    def __init__(self, plan: Plan, *, main_process: bool, dry: bool) -> None:
        self.plan = plan
        public = {d for d in plan.tables if isinstance(plan.config.datasets[d], PublicDataset)}
        self._held: set[str] = set()
        self._absent = {dataset for dataset in public if not self.is_held(dataset)}
        if not main_process:
            return
        self._try_own_files()
        # Snakemake does not take a newer file for changed if its bytes are the same.
        write_atomically(Path(layout.STARTED), f"{time.time_ns()}\n")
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
        # Snakemake sees a batch only by its record, so the record of one with a gap must go.
        for job in plan.jobs.values():
            gaps = {path for path in job.tasks if not Path(path).exists()}
            if gaps and Path(job.path).exists() and not gaps <= read_json(job.path).keys():
                Path(job.path).unlink()

    def _try_own_files(self) -> None:
        """A file that cannot be read stops the run now, and not in a job."""
        for name, job in self.plan.tables.items():
            entry = self.plan.config.datasets[name]
            if isinstance(entry, OwnDataset) and is_supplied(entry) and not Path(job.path).exists():
                with tempfile.TemporaryDirectory() as folder:
                    try:
                        resolve(job.settings["maker"])(Path(folder, "table.csv"), **entry.reading)
                    except JobError as error:
                        raise ConfigError(f"datasets.{name}", str(error)) from None

    def is_held(self, dataset: str) -> bool:
        entry = self.plan.config.datasets[dataset]
        if not isinstance(entry, PublicDataset):
            return is_supplied(entry)
        if dataset not in self._held and held_copy(dataset, entry.copies):
            self._held.add(dataset)
        return dataset in self._held

    def missing(self, study: str) -> tuple[str, ...]:
        """Only final once the study's downloads have been tried."""
        return tuple(name for name in self.plan.studies[study].datasets if not self.is_held(name))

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
            lines.append(f"\n{how_to_supply(dataset, hashes(self.plan.config.datasets[dataset]))}")
            lines += [f"    {problem}" for problem in read_json(_attempt(dataset))["problems"]]
        lines.append("\nThe next run tries again.")
        print("\n".join(lines), file=sys.stderr)


def _attempt(dataset: str) -> Path:
    return Path(layout.ATTEMPT.format(dataset=dataset))
