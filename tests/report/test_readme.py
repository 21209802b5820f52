"""The README's results are the workflow's."""

import re
import shutil
import subprocess

import pytest
from project import ROOT


def block(path):
    text = path.read_text("utf-8")
    (found,) = re.findall(r"^<!-- results.*?^<!-- end of results -->$", text, re.M | re.S)
    return found


def test_the_readme_has_the_results_of_the_docs():
    assert block(ROOT / "README.md") == block(ROOT / "docs/results/README.md"), "make results-page"


@pytest.mark.skipif(not shutil.which("make"), reason="make is not on the PATH")
def test_make_replaces_the_block_and_nothing_else(tmp_path):
    new = "<!-- results -->\nA \\& B / $1\n<!-- end of results -->"
    for name in "s/tables/t.md", "s/figures/f.png", "README.md":
        (path := tmp_path / "results" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# Results\n{new}\nMore\n")
    (tmp_path / "docs").mkdir()
    readme, before = tmp_path / "README.md", (ROOT / "README.md").read_text("utf-8")
    readme.write_text(before, "utf-8")
    command = ["make", "-f", ROOT / "Makefile", "--assume-old=reproduce", "results-page"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert readme.read_text("utf-8") == before.replace(block(ROOT / "README.md"), new)
    assert block(tmp_path / "docs/results/README.md") == new
