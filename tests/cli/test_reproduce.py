from pathlib import Path

import pytest
from snakemake.cli import get_argument_parser

from softcut.cli.main import main
from softcut.cli.workflow import ROOT


@pytest.fixture
def seen(softcut, calls, monkeypatch):
    """What Snakemake makes of a command line."""
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)

    def parse(line):
        assert softcut(f"reproduce {line}").status == 0
        return get_argument_parser().parse_args(calls.pop())

    return parse


def test_all_cores_are_only_a_default(seen):
    assert seen("").cores >= 1
    assert seen("--cores 37").cores == seen("-c37").cores == 37
    assert seen("--jobs 5").cores is seen("-nj5").cores is seen("--profile mine").cores is None


def test_other_arguments_are_passed_on(seen):
    found = seen("benchmark xu2020 -n --config seed=1 --directory there")
    assert (found.targets, found.config) == (["benchmark", "xu2020"], ["seed=1"])
    assert (found.dryrun, found.directory) == (True, Path("there"))


def test_config_files_come_in_order(seen):
    for name in "config.yaml", "more.yaml":
        Path(name).write_text("seed: 1")
    found = seen("benchmark --configfile tests/smoke.yaml --configfile more.yaml")
    here = Path.cwd()
    assert found.configfile == [here / "config.yaml", ROOT / "tests/smoke.yaml", here / "more.yaml"]
    assert found.targets == ["benchmark"]


def test_a_target_after_configfile_is_explained(softcut):
    assert "put other arguments before it" in softcut("reproduce --configfile benchmark").err


def test_broken_yaml_is_named_with_its_line(softcut, calls):
    Path("config.yaml").write_text("plans:\n\tcv3x5: {}")
    err = softcut("reproduce").err
    assert "config.yaml' is not valid YAML" in err
    assert "line 2" in err
    assert not calls


@pytest.mark.parametrize("command", ["reproduce", "compare plants.csv --target species"])
def test_a_key_that_comes_twice_does_not_replace_the_first(softcut, calls, command):
    Path("mine.yaml").write_text("studies:\n  benchmark: {metric: kappa}\n  benchmark: {}\n")
    assert "repeats 'benchmark' on line 3" in softcut(command, "--configfile", "mine.yaml").err
    assert not calls


def test_the_folders_config_reaches_the_workflow(capfd):
    Path("config.yaml").write_text("sede: 1")
    Path("random.py").write_text("raise SystemExit('this is not the standard module')")
    Path("default").mkdir()
    assert main(["reproduce", "--dry-run"]) == 1
    err = capfd.readouterr().err
    assert "unknown key 'sede'. Did you mean 'seed'?" in err
    assert str(ROOT / "profiles" / "default") in err
    assert "Traceback" not in err


def test_it_needs_no_writable_home(plants, monkeypatch, capfd):
    monkeypatch.setenv("HOME", str(plants.absolute() / "no folder can be here"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    assert main(["reproduce", "--list-rules", "--configfile", "tests/smoke.yaml"]) == 0
    assert "evaluate" in "".join(capfd.readouterr())
