from pathlib import Path
from typing import NamedTuple

import project
import pytest
import yaml

from softcut.cli import comparing, workflow
from softcut.cli.main import main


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
    monkeypatch.setattr(workflow, "run_snakemake", lambda words, read=None: found.append(words))
    monkeypatch.setattr(comparing, "_outcome", lambda *_: [])
    return found


@pytest.fixture
def compare(softcut, monkeypatch):
    """Runs `softcut compare` on a small grid, with the jobs up to the scores in this process."""

    def run_here(words, read):
        folder = Path(words[1].removeprefix("--directory="))
        project.run_here(folder, yaml.safe_load((folder / "config.yaml").read_bytes()))

    def run(line, estimators=None, **grid):
        blocks = dict.fromkeys(project.config()["studies"]["benchmark"]["blocks"])
        blocks["mine"] = {"grid": {"models": ["tree"]} | grid}
        settings = {"estimators": estimators or {}, "studies": {"benchmark": {"blocks": blocks}}}
        Path("small.yaml").write_text(yaml.safe_dump(settings))
        outcome = softcut(f"compare --configfile small.yaml {line}")
        assert outcome.status == 0, outcome.err
        return outcome

    monkeypatch.setattr(workflow, "run_snakemake", run_here)
    return run
