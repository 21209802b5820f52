"""What a rerun says after Bhatt's `n_sets` or `m` has changed, and what a sweep gets."""

import numpy as np
import pandas as pd
import pytest
from made_up import rows
from project import ROOT, config, nested, only, own_table, run_here
from scipy import stats

from softcut.study import changes
from softcut.study.config.checks import load_config
from softcut.study.jobs.planning import Jobs

RULES = "fcm_hull+rules"
READINGS = """
count: 4
plan: holdout3
choices:
  a: &choice {title: T, question: Q, options: {x: &words {title: T, reason: R}, y: *words}}
  b: *choice
blocks: {main: {methods: [fcm_hull+rules, constant]}}
"""
PAPER = """
citation: C
proposed: P
deviations: []
claims:
  - {id: ahead, phrase: p, claim: C, published: P, rule: lead,
     params: {method: fcm_hull+rules, rivals: [constant], datasets: [mine]}}
"""
CLAIMS = """
rules: {lead: {path: softcut.study.claims.rules.lead, params: {margin: 0.5}, words: W}}
papers: {small: paper}
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The class is the middle of a column, which one set cannot tell, and three can."""
    monkeypatch.chdir(tmp_path)
    X = pd.DataFrame(np.random.default_rng(0).random((150, 2)), columns=["a", "b"])
    own = own_table(tmp_path, X.assign(y=np.where(abs(X["a"] - 0.5) < 0.2, "in", "out")))
    for name, text in ("readings", READINGS), ("paper", PAPER), ("claims", CLAIMS):
        (tmp_path / name).write_text(text)
    study = {"datasets": ["mine"], "plan": "holdout3", "methods": [RULES, "constant"]}
    own["studies"] = only() | {"small": study | {"readings": str(tmp_path / "readings")}}
    own["claims"] = str(tmp_path / "claims")

    def run(*more):
        jobs = Jobs(load_config(config(own, *more)), ROOT, tmp_path)
        planned = changes.changed_settings(jobs)
        return jobs, planned, run_here(tmp_path, own, *more, study="small"), changes.record(jobs)

    return run


@pytest.mark.parametrize(("key", "old", "new"), [("n_sets", 3, 2), ("m", 2, 6)])
def test_a_rerun_says_what_changed(run, key, old, new):
    _, planned, first, said = run()
    assert planned == said == []
    _, planned, second, said = run(nested(name := f"estimators.fcm_hull.params.{key}", new))
    assert planned == said[:2] == ["Changed settings: 1", f"  {name}: {old} → {new}"]
    # On the tables' splits and in four readings, the sets and rules are new, and the guess is not.
    assert "Fits: 10 new, 5 reused" in said
    found = pd.read_csv("results/changes.csv", index_col="kind")
    assert found.loc["score", "method"] == RULES
    (before,), (after,) = first.verdicts, second.verdicts
    means = [each.mean("mine", RULES) for each in (first, second)]
    for kind, expected in ("score", means), ("effect", [before["effect"], after["effect"]]):
        assert [*map(float, found.loc[kind, ["before", "after"]])] == pytest.approx(expected)
    has_turned = before["verdict"] != after["verdict"]
    assert ("verdict" in found.index) == has_turned
    assert has_turned or key == "m"
    assert "Fits: 0 new, 15 reused" in run()[-1]


def test_a_sweep_gets_its_table_and_its_curve(run):
    block = {"methods": [RULES], "sweep": {"fcm_hull": {"m": [2, 6], "n_sets": [2, 3, 4]}}}
    jobs, _, results, _ = run(nested("studies.small.blocks.sets", block))
    table, figure = (each["sweep_sets"](results) for each in jobs.exhibits["small"].values())
    found = rows(table, "swept:m", "swept:n_sets").loc[2]
    scores = 100 * results.values("mine", RULES)
    error = scores.std(ddof=1) * (1 / 3 + 1 / 4) ** 0.5
    expected = [scores.mean(), *stats.t.interval(0.9, 2, scores.mean(), error)]
    assert [*found.loc[3, ["mean", "low", "high"]]] == pytest.approx(expected)
    (axes,) = figure.axes
    assert (axes.get_xlabel(), len(axes.containers)) == ("n_sets", 2)
    assert [*axes.lines[0].get_ydata()] == pytest.approx([*found["mean"]])
