"""Packages use each other's exported names, and imports point one way."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import softcut
from softcut.evaluation.fingerprint import _parse

ROOT = Path(softcut.__file__).parent
# A package may import those before it.
ORDER = ["inputs", "partition", "discretize", "fuzzify", "select", "models", "encode", "tabular"]
ABOVE = ["evaluation", "report", "study", "cli"]


@cache
def imports_of(package):
    """Each module of another package that this one imports, as its parts after softcut."""
    nodes = [n for f in (ROOT / package).rglob("*.py") for n in ast.walk(ast.parse(f.read_bytes()))]
    modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    found = [module.split(".")[1:] for module in modules if module.startswith("softcut.")]
    return [parts for parts in found if parts[0] != package and not parts[0].startswith("_")]


@pytest.mark.parametrize("package", [*ORDER, *ABOVE])
def test_a_package_takes_only_what_the_library_exports(package):
    assert [parts for parts in imports_of(package) if parts[0] in ORDER and parts[1:]] == []


@pytest.mark.parametrize("package", [*ORDER, *ABOVE])
def test_imports_point_one_way(package):
    order = [*ORDER, *ABOVE]
    assert {parts[0] for parts in imports_of(package)} <= set(order[: order.index(package)])


def test_the_engine_knows_no_config_and_only_the_rules_know_snakemake():
    text = {f: f.read_text("utf-8") for f in ROOT.rglob("*.py")}
    assert not [f for f in text if re.search(r"^ *(from|import) snakemake", text[f], re.M)]
    assert not [f for f in text if "evaluation" in f.parts and "import yaml" in text[f]]


def test_no_module_imports_itself_through_others():
    """Imports inside functions and for type checks count too. A lazy name leads to its module."""
    graph = {}
    for file in ROOT.rglob("*.py"):
        module = ".".join(file.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        )
        graph[module] = {origin for _, origin in _parse(module)[1]} - {module}
    assert "softcut.partition._partition" in graph["softcut.evaluation.fitting"]
    TopologicalSorter(graph).prepare()
