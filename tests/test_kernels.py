"""Kernels run without a cache, and stop for Ctrl-C."""

import _thread
import gc
import operator
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import softcut
from softcut._sorting import distinct_rows
from softcut.models.forest._threads import in_threads

READ_ONLY_SESSION = """
import softcut
from softcut.cli.main import main
assert softcut.__file__.startswith({folder!r})
[getattr(softcut, name) for name in softcut.__all__]
main("discretize table.csv --method equalfrequency".split())
softcut.Partition.load("table.partition.json").plot().savefig("sets.png")
"""


def test_a_read_only_install_without_a_home_works(tmp_path):
    site, blocked = tmp_path / "site", tmp_path / "blocked"
    ignore = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(softcut.__file__).parent, site / "softcut", ignore=ignore)
    # Root may write anywhere, but not even root can make a folder where a file is.
    for path in [blocked, *(each.parent / "__pycache__" for each in package.rglob("*.py"))]:
        path.touch()
    env = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA_", "XDG_", "MPL"))}
    env |= {"HOME": str(blocked), "PYTHONPATH": str(site)}
    (tmp_path / "table.csv").write_text("size\n" + "1.2\n1.4\n" * 5)
    command = [sys.executable, "-c", READ_ONLY_SESSION.format(folder=str(site))]
    subprocess.run(command, cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "table.discretized.csv").read_text().split() == ["size", *"01" * 5]
    assert (tmp_path / "sets.png").read_bytes().startswith(b"\x89PNG")


RULES = softcut.RuleBaseClassifier(
    partitioner=softcut.EqualFrequencyDiscretizer(2), tune=True, population_size=2, n_generations=1
)
MULTIWAY = softcut.FuzzyForestClassifier(
    n_estimators=1, splits="multiway", partitioner=softcut.EqualFrequencyDiscretizer()
)
OFP = softcut.OFPDiscretizer(min_node_weight=30_000, population_size=2, n_generations=1)


@pytest.mark.parametrize(
    ("estimator", "module", "name"),
    [
        (softcut.C45Classifier(), "models.c45._tree", "score_tests"),
        (softcut.CAIMDiscretizer(), "discretize.crisp._caim", "_caim_cuts"),
        (softcut.ChiMergeDiscretizer(), "discretize.crisp._chimerge", "merge_columns"),
        (softcut.KMeansDiscretizer(), "discretize.crisp._kmeans", "_last_starts"),
        (softcut.MDLPDiscretizer(), "discretize.crisp._mdlp", "_mdlp_cuts"),
        (softcut.TSDDiscretizer(), "discretize.rough._tsd", "_local_gaps"),
        (softcut.FORDADiscretizer(), "discretize.rough._grids", "best_addition"),
        (OFP, "fuzzify.ofp._candidates", "crisp_splits"),
        (OFP, "fuzzify.ofp._fitness", "entropy_sums"),
        (RULES, "models.rules._classifier", "class_strengths"),
        (RULES, "models.rules._tuning", "evolve"),
        (RULES, "models.rules._base", "nearest_rules"),
        (RULES, "models.rules._base", "rule_votes"),
        (softcut.FuzzyTreeClassifier(max_depth=6), "models.forest._binary", "grow_trees"),
        (MULTIWAY, "models.forest._voting", "_multiway_votes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ctrl_c_is_heard_inside_a_long_kernel(estimator, module, name, monkeypatch):
    owner = import_module(f"softcut.{module}")
    kernel, returned, heard = getattr(owner, name), [], []

    def interrupted(*arguments):
        kernel(*arguments)  # compiles, which runs Python code
        # No Python code runs between these two calls, so only the kernel can notice the signal.
        returned.extend(map(operator.call, [_thread.interrupt_main, partial(kernel, *arguments)]))

    def handler(_, frame):
        heard.append((frame.f_code.co_name, len(returned)))
        raise KeyboardInterrupt

    rng = np.random.default_rng(0)
    X = rng.normal(size=(70_000, 2))
    monkeypatch.setattr(owner, name, interrupted)
    before = signal.signal(signal.SIGINT, handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            estimator.fit(X, X[:, 0] > rng.normal(size=len(X))).predict(X)
    finally:
        signal.signal(signal.SIGINT, before)
    assert heard == [("interrupted", 1)]


@pytest.mark.parametrize("settings", [{}, MULTIWAY.get_params(deep=False)])
def test_a_growing_tree_stops_when_another_thread_says_so(settings):
    X = np.random.default_rng(0).normal(size=(70_000, 20))
    forest = softcut.FuzzyForestClassifier(**settings)
    grower, rng = forest._prepare(X, np.arange(len(X)) % 2, None, alone=False)
    with pytest.raises(ZeroDivisionError):
        list(in_threads(2, grower.stop, lambda number: 1 / number, [0]))
    with pytest.raises(InterruptedError):
        grower.grow(1, True, rng)


def test_a_cached_kernel_notices_an_edit_to_one_that_it_imports(tmp_path, monkeypatch):
    def write(name, imports, value):
        head = f"from softcut._kernels import kernel\n{imports}\n"
        (tmp_path / f"{name}.py").write_text(f"{head}@kernel()\ndef {name}():\n    return {value}")

    monkeypatch.syspath_prepend(tmp_path)
    write("upper", "from lower import lower", "lower()")
    for value, n_hits in (1, 0), (1, 1), (22, 0):
        if not n_hits:
            write("lower", "", value)
        upper = import_module("upper").upper
        assert (upper(), len(upper.stats.cache_hits)) == (value, n_hits)
        del sys.modules["upper"], sys.modules["lower"]
    assert gc.isenabled()


def test_a_cache_from_before_an_upgrade_may_mention_a_type_that_is_gone(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for name in "Old", "Renamed":
        head = "from collections import namedtuple\nfrom softcut._kernels import kernel\n"
        body = f"{name} = namedtuple('{name}', 'x')\n@kernel()\ndef first(a):\n    return a.x"
        (tmp_path / "upgraded.py").write_text(head + body)
        module = import_module("upgraded")
        assert module.first(getattr(module, name)(3)) == 3
        del sys.modules["upgraded"]


@pytest.mark.parametrize("shape", [(1, 1), (200, 4), (30, 50)])
def test_distinct_rows_are_those_of_numpy(shape):
    codes = np.random.default_rng(0).choice([-1, 3, 4], shape)
    expected, positions = np.unique(codes, axis=0, return_inverse=True)
    np.testing.assert_equal(distinct_rows(codes), (expected, positions.ravel()))
