import sys

import pytest
import yaml
from project import ROOT, config, nested

import softcut
from softcut.study.planning import fingerprint
from softcut.study.planning.config import ConfigError, load_config
from softcut.study.planning.plan import Plan
from softcut.study.stages.folds import build

MAIN = "studies.cadenas2013.blocks.main"
OVERRIDES = "studies.cadenas2013.overrides"


def plan(*changes):
    return Plan(load_config(config(*changes)), ROOT)


@pytest.fixture(scope="module")
def usual():
    return plan()


def files(planned, dataset, method):
    trials = planned.studies["cadenas2013"].trials
    return next(f for trial, f in trials if (trial.dataset, trial.method) == (dataset, method))


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("sed", 1, "the top level: unknown key 'sed'. Did you mean 'seed'"),
        ("seed", "one", "seed: .*integer"),
        ("sources", ["miror"], "sources.0: .*'mirror'"),
        ("estimators.bagofp.parms", {}, "estimators.bagofp: unknown key 'parms'"),
        ("estimators.bagof.params.beta", 3, "estimators.bagof.path: Field required"),
        ("estimators.bagofp.params.Beta", 3, "parameter 'Beta'. Did you mean 'beta'"),
        ("estimators.bagofp.params.beta", 0, "estimators.bagofp.params: beta must be"),
        ("estimators.ofp.path", "softcut.OFP", "estimators.ofp.path: cannot import"),
        ("estimators.random_forest.params.n_estimators", "5oo", "'n_estimators' parameter"),
        ("estimators.fuzzy_forest.rescore.mwf1.combiner", "MWF3", "rescore.mwf1: combiner must"),
        ("plans.cv3x5.params.n_splits", 1, "plans.cv3x5.params: .*n_splits"),
        ("methods.ofp.model", "fuzy_forest", "methods.ofp.model: .*Did you mean 'fuzzy_forest'"),
        ("methods.ofp.model", "bagofp", "methods.ofp.model: .* predict method"),
        ("methods.ofp.params.bagofp.beta", 3, "methods.ofp.params: unknown estimator 'bagofp'"),
        (f"{MAIN}.datasets", ["irs"], "main.datasets: unknown dataset 'irs'. Did you mean 'iris'"),
        (f"{MAIN}.methods", ["bag"], "main.methods: unknown method 'bag'"),
        (f"{MAIN}.plan", "cv", "main.plan: unknown plan 'cv'"),
        (f"{OVERRIDES}.hart.nominal", [], "overrides: unknown dataset 'hart'"),
        (f"{OVERRIDES}.iris.nominal", ["a1"], "overrides.iris.nominal.0"),
        (f"{OVERRIDES}.iris.params.ofp.beta", 1, "overrides.iris.params.ofp: unknown param"),
        (f"{OVERRIDES}.iris.replace.svm", "linear", "iris.replace: unknown estimator 'linear'"),
        (f"{MAIN}.plan", "holdout3", "blocks.sweep: .* another plan"),
        ("plans.holdout3.params.test_size", 1.5, "plans.holdout3.params: .*test_size"),
        ("estimators.ofp.params.random_state", "abc", "ofp.params: random_state must"),
        ("estimators.cart.rescore.stump.max_depth", 1, "unknown prediction parameter 'max_depth'"),
        ("estimators.gradient_boosting.path", "sklearn.linear_model.Ridge", "is a regressor"),
        ("studies.scores.blocks", {}, "studies.scores: this name is taken"),
        ("studies.cadenas2013.tables.table2.params.enough_rows", "no", "of type bool"),
        ("studies.cadenas2013.blocks.sweep.sweep.bagofp", [{"delt": 1}], "bagofp.0: unknown"),
        ("studies.cadenas2013.comparisons", [["ofp", "x"]], "comparisons: unknown method 'x'"),
        ("studies.cadenas2013.figures.figure2.params.dataset", "glas", "Did you mean 'glass'"),
        ("studies.cadenas2013.tables.table2.params.enough", 1, "table2.params: unknown parameter"),
        ("studies.cadenas2013.published", "nowhere.yaml", "published: cannot read it"),
        ("datasets.mine", {"path": "no.csv", "targt": "y"}, "mine: .*Did you mean 'target'"),
        ("estimators.mine.path", "no.py:Mine", "mine.path: .*there is no file"),
        ("studies.benchmark.blocks.forests.grid.models", ["forst"], "Did you mean 'forest'"),
        ("studies.benchmark.budgets.bagof.rows", 1, "budgets: unknown estimator 'bagof'"),
        ("methods.caim_svm.params.svm.C", 9, "adult.replace: .*linear_svm would ignore"),
        ("claims", "nowhere.yaml", "claims: cannot read it"),
        ("datasets.iris.reader.seperator", ";", "datasets.iris.reader.*'separator'"),
    ],
)
def test_a_mistake_names_its_key(key, value, message):
    with pytest.raises(ConfigError, match=message):
        plan(nested(key, value))


def test_the_config_has_the_papers_settings():
    estimators = load_config(config()).estimators
    search = {"population_size": 100, "n_generations": 250, "crossover_rate": 0.8}
    assert (search | {"mutation_rate": 0.1}).items() <= estimators["ofp"].params.items()
    assert (estimators["ofp"].params | {"delta": 20, "beta": 30}).items() <= (
        estimators["bagofp"].params.items()
    )
    assert estimators["fuzzy_forest"].params["n_estimators"] == 500


def test_values_that_arrive_as_text_plan_the_same_jobs(usual):
    as_text = {"beta": "30", "crossover_rate": "8e-1"}
    changed = plan({"seed": "0", "strict": "False"}, nested("estimators.bagofp.params", as_text))
    assert changed.jobs == usual.jobs


def test_methods_share_splits_and_equal_partitions(usual):
    planned = usual
    ofp, bagofp, other = (
        files(planned, "iris", m) for m in ("ofp", "bagofp", "bagofp_sqrt_usable")
    )
    assert ofp["splits"] == bagofp["splits"] == files(planned, "iris", "random_forest")["splits"]
    assert ofp["partitions"] != bagofp["partitions"] == other["partitions"]


def test_an_override_reaches_only_its_dataset(usual):
    before, after = usual, plan(nested(f"{OVERRIDES}.iris.params.bagofp.beta", 2))
    new = [after.tasks[path] for path in sorted(after.tasks.keys() - before.tasks.keys())]
    assert [job.path.split("/")[2:4] for job in new] == [
        *[["evaluations", "iris"]] * 2,
        ["partitions", "iris"],
    ]
    assert new[-1].settings["params"]["beta"] == 2


def test_the_seed_reaches_every_job_that_draws(usual):
    def seeds(planned):
        return {job.settings.get("seed") for job in (planned.jobs | planned.tasks).values()}

    assert seeds(usual) & seeds(plan({"seed": 1})) == {None}


def test_lsc_reaches_only_forda(usual):
    before, after = usual, plan(nested("estimators.forda.params.lsc", 7))
    new = after.jobs.keys() - before.jobs.keys()
    assert {path.split("/")[-1].split("-")[0] for path in new} == {"FORDADiscretizer"}


def test_a_dataset_can_replace_an_estimator(usual):
    trials = [trial for trial, _ in usual.studies["xu2020"].trials if trial.method == "caim_svm"]
    models = {trial.dataset: trial.stages["model"].path for trial in trials}
    assert (models["adult"], models["iris"]) == ("sklearn.svm.LinearSVC", "sklearn.svm.SVC")


def test_a_splitter_that_does_not_shuffle_gets_no_seed():
    path = "sklearn.model_selection.StratifiedKFold"
    assert build(path, {}, seed=1).random_state is None
    assert build(path, {"shuffle": True}, seed=1).random_state is not None


def test_a_fingerprint_follows_a_users_own_imports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "my_method.py").write_text("def fit():\n    from my_helper import step\n")

    def with_helper(source):
        (tmp_path / "my_helper.py").write_text(source)
        fingerprint._parse.cache_clear()
        fingerprint.module_fingerprint.cache_clear()
        return fingerprint.module_fingerprint("my_method")

    first = with_helper("def step(): return 1")
    assert with_helper('def step():\n    """Documented."""\n    return 1  # why') == first
    assert with_helper("def step(): return 2") != first


def test_the_benchmark_has_every_method_and_the_full_chain(usual):
    trials = [trial for trial, _ in usual.studies["benchmark"].trials]
    used = {call.path for trial in trials for call in trial.stages.values()}
    wanted = [name for name in softcut.__all__ if name.endswith(("Discretizer", "Fuzzifier"))]
    assert {f"softcut.{name}" for name in wanted} <= used
    assert "fcm_neighbours+selector+forest" in {trial.method for trial in trials}


def test_the_whole_grid_is_a_valid_config():
    whole = load_config(config(yaml.safe_load((ROOT / "examples/whole_grid.yaml").read_bytes())))
    assert len(whole.methods_of(whole.studies["benchmark"].blocks["partitions"])) == 15 * 3 * 3
