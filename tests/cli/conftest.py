from pathlib import Path
from typing import NamedTuple

import pytest

from softcut.cli import workflow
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
    return found
