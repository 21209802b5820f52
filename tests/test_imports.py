"""Packages use each other's exported names, and imports point one way."""

import ast
from functools import cache
from pathlib import Path

import pytest

import softcut

ROOT = Path(softcut.__file__).parent
# A package may import those before it.
ORDER = ["inputs", "partition", "discretize", "fuzzify", "select", "models", "encode", "tabular"]


@cache
def imports_of(package):
    """Each module of another package that this one imports, as its parts after softcut."""
    nodes = [n for f in (ROOT / package).rglob("*.py") for n in ast.walk(ast.parse(f.read_bytes()))]
    modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    found = [module.split(".")[1:] for module in modules if module.startswith("softcut.")]
    return [parts for parts in found if parts[0] != package and not parts[0].startswith("_")]


@pytest.mark.parametrize("package", [*ORDER, "study", "cli"])
def test_a_package_takes_only_what_the_library_exports(package):
    assert [parts for parts in imports_of(package) if parts[0] in ORDER and parts[1:]] == []


@pytest.mark.parametrize("package", ORDER)
def test_imports_point_one_way(package):
    assert {parts[0] for parts in imports_of(package)} <= set(ORDER[: ORDER.index(package)])
