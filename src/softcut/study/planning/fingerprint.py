"""A hash of the code that a job reaches through its imports.

Syntax trees are hashed, so comments, docstrings and layout do not count. Installed libraries
count by their version.
"""

import ast
import hashlib
import importlib
import importlib.metadata
import importlib.util
import json
import sys
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

NUMERIC_LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy")
# Estimators import it to offer `plot`, but no fit or score passes through it.
_NEVER_RUN = ("softcut.partition._plot",)


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


@cache
def library_versions() -> dict[str, str]:
    return {name: importlib.metadata.version(name) for name in NUMERIC_LIBRARIES}


@cache
def script_fingerprint(script: Path) -> str:
    code, imports = _parse(script, "")
    return digest([code, _reach(imports, ()), library_versions()])


@cache
def module_fingerprint(module: str, unused: tuple[str, ...] = ()) -> str:
    """`unused` names modules that are imported, but that this job is known not to run."""
    if _source(module) is not None:
        return digest(_reach([module], unused))
    package = module.partition(".")[0]
    return digest(_distribution_versions(package))


@cache
def _distribution_versions(package: str) -> list[str]:
    if version := getattr(importlib.import_module(package), "__version__", None):
        return [str(version)]
    distributions = importlib.metadata.packages_distributions().get(package, [])
    return [importlib.metadata.version(name) for name in sorted(distributions)]


def _reach(modules: Collection[str], unused: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module in found or module in unused or module in _NEVER_RUN:
            continue
        if (source := _source(module)) is not None:
            package = module if source.stem == "__init__" else module.rpartition(".")[0]
            found[module], imports = _parse(source, package)
            waiting += imports
    return found


@cache
def _source(module: str) -> Path | None:
    """The file of a module of softcut's or of the user's; None for an installed library's."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return None
    if package != "softcut":
        spec = importlib.util.find_spec(package)
        if spec is None or {"site-packages", "dist-packages"} & set(Path(spec.origin or "").parts):
            return None
    try:
        spec = importlib.util.find_spec(module)
    except ModuleNotFoundError:  # the parent is not a package
        return None
    return Path(spec.origin) if spec and spec.origin and spec.origin.endswith(".py") else None


@cache
def _parse(source: Path, package: str) -> tuple[str, tuple[str, ...]]:
    """A file's hash, and the modules that it imports."""
    tree = ast.parse(source.read_bytes(), source)
    imports: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            relative = "." * node.level + (node.module or "")
            imports += _origins(importlib.util.resolve_name(relative, package), node.names)
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and (
            ast.get_docstring(node) is not None
        ):
            del node.body[0]
    return digest(ast.dump(tree)), tuple(imports)


def _origins(module: str, names: list[ast.alias]) -> Iterator[str]:
    yield module
    for alias in names:
        yield f"{module}.{alias.name}"  # it may be a submodule
        if module == "softcut":  # its names load lazily, so no import statement leads to them
            found = getattr(importlib.import_module(module), alias.name, None)
            yield getattr(found, "__module__", module)
