"""Which fits of the full study each kind of change reaches. tests/workflow/ runs some for real."""

import importlib
import sys
from functools import cache
from pathlib import Path

import pytest
from project import NO_READINGS, ROOT, config, nested, source_of

from softcut.evaluation import fingerprint
from softcut.study.config.checks import load_config
from softcut.study.jobs.planning import Jobs

FOREST = "softcut.FuzzyForestClassifier"
PARSED = {}


def fits(*changes):
    """For each stage of each trial, all that decides its fit."""
    whole = nested("studies.benchmark", {"datasets": ["iris", "wine"], "methods": ["all"]})
    jobs, found = Jobs(load_config(config(NO_READINGS, whole, *changes)), ROOT), {}
    for study in jobs.trials:
        for dataset in jobs.datasets_of(study):
            chains = {}
            for rule in "fuzzify", "discretize", "select", "evaluate":
                for fit in jobs.fits_of(study, dataset).get(rule, []):
                    for method in fit.trials:
                        chains[method] = (*chains.get(method, ()), (fit.code, fit.method))
                        found[study, dataset, method, rule] = chains[method]
    return found


@pytest.fixture(scope="module")
def usual():
    return fits()


def new(usual, *changes):
    return {key for key, chain in fits(*changes).items() if usual.get(key) != chain}


def using(usual, name):
    """The fits of a class, and those that use their output."""
    return {
        key
        for key, chain in usual.items()
        if any(name in c.path for s in stages(chain) for c in s.calls)
    }


def stages(chain):
    return [stage for _, part in chain for stage in part.stages.values()]


def forget_code():
    for name in (
        "fingerprint",
        "_parse",
        "_source",
        "_location",
        "_versions",
        "_lazy_exports",
        "library_versions",
    ):
        getattr(fingerprint, name).cache_clear()
    importlib.invalidate_caches()


@pytest.fixture
def edit(usual, monkeypatch):
    """Adds text to the file that defines a name, as far as a fingerprint can tell."""
    additions, read, parse = {}, Path.read_bytes, fingerprint._parse.__wrapped__

    def parse_once(module):
        """Reading all files again after each edit would take most of these tests' time."""
        key = module, fingerprint._source(module).read_bytes()
        return PARSED.get(key) or PARSED.setdefault(key, parse(module))

    def add(name, text=b"\nEDITED = True\n"):
        additions[(ROOT / source_of(name)).resolve()] = text
        forget_code()

    monkeypatch.setattr(Path, "read_bytes", lambda p: read(p) + additions.get(p.resolve(), b""))
    monkeypatch.setattr(fingerprint, "_parse", cache(parse_once))
    yield add
    forget_code()


def test_the_number_of_trees_reaches_only_those_forests(usual):
    found = new(usual, nested("estimators.fuzzy_forest.params.n_estimators", 21))
    assert found == {key for key in using(usual, FOREST) if key[0] == "cadenas2013"}


@pytest.mark.parametrize(
    ("estimator", "key", "name", "studies"),
    [
        ("bagofp", "beta", "BagOFP", ["cadenas2013", "benchmark"]),
        ("forda", "lsc", "FORDA", ["xu2020"]),
    ],
)
def test_a_partitioners_setting_reaches_it_and_its_models(usual, estimator, key, name, studies):
    found = new(usual, nested(f"estimators.{estimator}.params.{key}", 7))
    # A sweep sets its own value.
    assert found == {k for k in using(usual, name) if k[0] in studies and f":{key}=" not in k[2]}


def test_an_override_reaches_only_its_dataset(usual):
    found = new(usual, nested("studies.cadenas2013.overrides.iris.params.bagofp.beta", 2))
    assert found == {key for key in using(usual, "BagOFP") if key[:2] == ("cadenas2013", "iris")}


def test_text_for_numbers_titles_and_urls_reach_nothing(usual):
    as_text = nested("estimators.bagofp.params", {"beta": "30", "crossover_rate": "8e-1"})
    urls = nested("datasets.wine.files", {"wine.data": {"urls": []}})
    assert not new(usual, {"seed": "0"}, as_text, urls, nested("estimators.svm.title", "S"))


def test_the_seed_reaches_every_fit(usual):
    def seeds(found):
        return {stage.seed for chain in found.values() for stage in stages(chain)}

    assert not seeds(usual) & seeds(fits({"seed": 1}))


def test_seeds_stay_as_released(usual):
    assert stages(usual["cadenas2013", "iris", "ofp", "fuzzify"])[0].seed == 13985254973644319660


def test_methods_share_equal_partitions():
    other = nested("methods.ofp_svm", "ofp+svm")
    block = nested("studies.cadenas2013.blocks.main.methods", ["ofp", "bagofp", "ofp_svm"])
    jobs = Jobs(load_config(config(NO_READINGS, other, block)), ROOT)
    listed = jobs.fits_of("cadenas2013", "iris")["fuzzify"]
    assert sorted(fit.trials for fit in listed) == [["bagofp"], ["ofp", "ofp_svm"]]


@pytest.mark.parametrize(
    ("edited", "reached"),
    [
        (FOREST, FOREST),
        ("softcut.BagOFPDiscretizer", "BagOFP"),
        ("softcut.OFPDiscretizer", "OFPDiscretizer"),
        ("softcut.CAIMDiscretizer", "CAIM"),
    ],
)
def test_an_algorithms_code_reaches_the_fits_that_use_it(usual, edit, edited, reached):
    edit(edited)
    assert new(usual) == using(usual, reached)


def test_a_papers_probe_reaches_only_the_models_that_it_measures(usual, edit):
    edit("softcut.study.xu2020.probes.time_ratio")
    assert new(usual) == {key for key in using(usual, "DecisionTree") if key[0] == "xu2020"}


def test_comments_figures_and_paths_reach_nothing_and_metrics_only_tuned_fits(usual, edit):
    edit("softcut.OFPDiscretizer", b"\n# A remark.\n")
    edit("softcut.partition._plot.plot_partition")
    edit("softcut.study.cadenas2013.figures.sweep")
    edit("softcut.evaluation.folder.Folder")
    assert not new(usual)
    edit("softcut.evaluation.metrics.accuracy")
    assert new(usual) == {key for key, chain in usual.items() if chain[-1][1].is_tuned} != set()


def test_a_librarys_version_reaches_everything(usual, edit, monkeypatch):
    version = importlib.metadata.version
    monkeypatch.setattr(
        importlib.metadata, "version", lambda n: "0" if n == "scipy" else version(n)
    )
    forget_code()
    assert new(usual) == set(usual)


@pytest.mark.parametrize(
    ("imports", "forest"),
    [
        ("from softcut import FuzzyForestClassifier", "FuzzyForestClassifier"),
        ("import softcut as sc", "sc.FuzzyForestClassifier"),
    ],
)
def test_a_users_multiway_forest_follows_its_default_partitioner(edit, tmp_path, imports, forest):
    (tmp_path / "mine.py").write_text(
        f"{imports}\nclass Mine:\n    splits = 'binary'\n    predict = None\n"
        f"    def fit(self, X, y):\n        {forest}(splits='multiway').fit(X, y)\n"
    )
    mine = nested("estimators.majority.path", f"{tmp_path}/mine.py:Mine")
    before = fits(mine)
    edit("softcut.CAIMDiscretizer")
    assert not new(before, mine) & using(before, "Mine")
    edit("softcut.OFPDiscretizer")
    assert new(before, mine) >= using(before, "Mine") != set()


def test_a_fingerprint_has_the_named_file_and_the_versions_of_its_libraries(tmp_path, monkeypatch):
    """The library is outside site-packages, as after `pip install --target`."""
    about = tmp_path / "libraries" / "my_library-1.dist-info"
    about.mkdir(parents=True)
    (about / "RECORD").write_text("my_library/__init__.py,,")
    (about.parent / "my_library").mkdir()
    (about.parent / "my_library" / "__init__.py").write_text("if False: from ._sunos import x")
    (about.parent / "my_library" / "_sunos.py").write_text("raise ImportError('not on Linux')")
    monkeypatch.syspath_prepend(about.parent)
    (tmp_path / "my_factory.py").write_text(
        "import my_library\ndef make(depth): return lambda: depth"
    )

    def code(depth, version=1):
        (about / "METADATA").write_text(f"Name: my-library\nVersion: {version}")
        (tmp_path / "mine.py").write_text(f"from my_factory import make\nfit = make({depth})")
        forget_code()
        return fingerprint.fingerprint(f"{tmp_path}/mine.py:fit")

    assert code(2) != code(1) == code(1) != code(1, version=2)


def test_a_fingerprint_follows_a_name_through_lazy_packages(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    lazy = "import lazy_loader\n__getattr__, *_ = lazy_loader.attach_stub(__name__, __file__)"

    def code(changes):
        for name, text in changes.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        forget_code()
        return fingerprint.fingerprint("my_method.fit")

    first = code(
        {
            "my_method.py": "def fit():\n    from my_tools import step\n",
            "my_tools/__init__.py": lazy,
            "my_tools/__init__.pyi": "from .inner import step as step, other as other",
            "my_tools/inner/__init__.py": lazy,
            "my_tools/inner/__init__.pyi": "from ._a import step\nfrom ._b import other",
            "my_tools/inner/_a.py": "def step(): return 1",
            "my_tools/inner/_b.py": "def other(): return 1",
        }
    )
    documented = 'def step():\n    """Documented."""\n    return 1  # why'
    assert code({"my_tools/inner/_a.py": documented, "my_tools/inner/_b.py": "other = 2"}) == first
    assert code({"my_tools/inner/_a.py": "def step(): return 2"}) != first
