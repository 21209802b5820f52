from pathlib import Path
from typing import NamedTuple

import project
import pytest
import yaml

from softcut.cli import workflow
from softcut.cli.main import main
from softcut.study import running


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def plants(tmp_path, monkeypatch):
    """A file in the current folder. Its length decides the species, at 29.25."""
    monkeypatch.chdir(tmp_path)
    towns, species = ["Ely", "東京"], ["oak", "elm"]
    rows = (
        f"{i + 1},{i * 1.5},{i // 2 * 7 % 5},{towns[i // 3 % 2]},{species[i // 20]}\n"
        for i in range(40)
    )
    path = Path("plants.csv")
    path.write_text("id,length,noise,town,species\n" + "".join(rows), "utf-8")
    return path


@pytest.fixture
def softcut(capsys):
    """Runs the words of `line`, and then `more`, in this process."""

    def run(line, *more):
        try:
            status = main([*line.split(), *map(str, more)])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def calls(monkeypatch):
    """The arguments that Snakemake would have got."""
    found = []
    monkeypatch.setattr(workflow, "run_snakemake", found.append)
    return found


@pytest.fixture
def planned(monkeypatch):
    """The jobs that `compare` would have run."""
    found = []
    monkeypatch.setattr(running, "evaluate", lambda jobs, *_, **__: found.append(jobs))
    monkeypatch.setattr(running, "draw", lambda *_: None)
    monkeypatch.setattr("softcut.cli.compare._outcome", lambda *_: [])
    return found


@pytest.fixture
def compare(softcut, monkeypatch):
    """Runs `softcut compare` on a few models, in this process and with no report."""

    def run(line, estimators=None, models=("tree",)):
        Path("small.yaml").write_text(yaml.safe_dump({"estimators": estimators or {}}))
        with project.without_workers():
            outcome = softcut(
                f"compare --configfile small.yaml --cores 1 {line} --methods", ",".join(models)
            )
        assert outcome.status == 0, outcome.err
        return outcome

    monkeypatch.setattr(running, "draw", lambda *_: None)
    return run
