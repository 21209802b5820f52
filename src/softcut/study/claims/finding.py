"""What a decision rule returns."""

from dataclasses import dataclass

import numpy as np

from softcut.study.results import Results

VERDICTS = REPRODUCED, PARTLY, NOT_REPRODUCED, NOT_TESTABLE = (
    "reproduced",
    "partly",
    "not reproduced",
    "not testable",
)


@dataclass(frozen=True)
class Finding:
    measured: str
    verdict: str


class NotTestable(Exception):
    """The run lacks what a rule needs."""


def decide(measured: str, *, fully: bool | np.bool_, partly: bool | np.bool_) -> Finding:
    return Finding(measured, REPRODUCED if fully else PARTLY if partly else NOT_REPRODUCED)


def tested_on(results: Results, datasets: list[str], *methods: str) -> list[str]:
    """Those of the datasets on which all the methods ran. A verdict needs most of them."""
    ran = [name for name in datasets if all(results.has(name, each) for each in methods)]
    if 2 * len(ran) <= len(datasets):
        raise NotTestable(
            f"This run has results on {len(ran)} of the {len(datasets)} datasets"
            if len(datasets) > 1
            else "This run has no results on the dataset"
        )
    return ran
