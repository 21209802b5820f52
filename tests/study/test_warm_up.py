"""The compile jobs reach the kernels that the fits of a study need."""

from unittest.mock import patch

import pytest
from project import ROOT, config

from softcut.study.importing import resolve
from softcut.study.planning.config import load_config
from softcut.study.planning.plan import Plan
from softcut.study.stages.warm_up import warm_up


@pytest.fixture(scope="module")
def plan():
    return Plan(load_config(config()), ROOT)


def calls(plan, subpackage, kernel, folder):
    (job,) = (job for path, job in plan.jobs.items() if f"compiled/{subpackage}-" in path)
    with patch(kernel, wraps=resolve(kernel)) as spy:
        warm_up(folder / "done", **job.settings)
    return [call.args for call in spy.call_args_list]


def test_the_genetic_search_runs_with_each_vector_width_of_the_sweep(plan, tmp_path):
    made = calls(plan, "ofp", "softcut.ofp._fitness.entropy_sums", tmp_path)
    assert {len(group) for *_, group in made} == {1, 8, 16}


def test_rules_are_tuned(plan, tmp_path):
    assert calls(plan, "rules", "softcut.rules._tuning.evolve", tmp_path)
