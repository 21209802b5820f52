"""A hash of the code that a class or function reaches through its imports.

Syntax trees are hashed, so comments, docstrings and spacing do not count. An installed library
counts by its version, if it is a numeric one or if the config or a user's module names it.
"""

import ast
import importlib.metadata
import importlib.util
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from softcut.study.files import digest
from softcut.study.importing import named_module, resolve

NUMERIC_LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy")
_distributions = cache(importlib.metadata.packages_distributions)
# Imported to offer `plot`, but no fit or score passes through them.
_NEVER_RUN = ("plot_partition", "plot_card")
_DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef


@cache
def library_versions() -> dict[str, str]:
    return {name: importlib.metadata.version(name) for name in NUMERIC_LIBRARIES}


def home(path: str) -> str:
    """The module that defines what `path` names."""
    return inspect.unwrap(resolve(path)).__module__


@cache
def fingerprint(path: str, unused: tuple[str, ...] = ()) -> str:
    """`unused` lists names of softcut's that are imported, but known not to run in this job."""
    found: dict[str, object] = {}
    waiting = [home(path), named_module(path)]
    while waiting:
        if (module := waiting.pop()) in found:
            continue
        if not _source(module):
            found[module] = _versions(module.partition(".")[0])
            continue
        found[module], imports = _parse(module)
        if module.partition(".")[0] == "softcut":
            skipped = *unused, *_NEVER_RUN
            imports = [(n, at) for n, at in imports if n not in skipped and _source(at)]
        waiting += [origin for _, origin in imports]
    return digest([found, library_versions()])


def _versions(package: str) -> list[str]:
    if package in (*sys.stdlib_module_names, *NUMERIC_LIBRARIES, "sklearn", "softcut"):
        return []  # which spares a search through all that is installed
    return sorted(map(importlib.metadata.version, _distributions().get(package, [])))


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
def _parse(module: str) -> tuple[str, list[tuple[str, str]]]:
    """A module's hash, and each name that it imports with a module that the name leads to."""
    source = Path(str(_source(module)))
    tree = ast.parse(source.read_bytes(), source)
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
    # A package's names are reached as `package.Name`, or by `getattr`.
    words = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    words |= {str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    package = module if source.stem == "__init__" else module.rpartition(".")[0]
    imports = _imports(tree, package)
    found = [(name, each) for _, at, name in imports for each in _origins(at, name, words)]
    return digest(ast.dump(tree)), found


def _imports(tree: ast.AST, package: str) -> Iterator[tuple[str, str, str]]:
    """Each import's own name, its module, and the name that it takes from there, if any."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from (("", each, "") for each in (alias.name, alias.name.partition(".")[0]))
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from ((alias.asname or alias.name, module, alias.name) for alias in node.names)


def _origins(module: str, name: str, words: set[str]) -> Iterator[str]:
    yield module
    for exported, origin, original in _lazy_exports(module):
        wanted = name in (exported, "*") or (not name and exported in words)
        if wanted and origin != module:
            yield from _origins(origin, original, words)
        elif wanted and name != exported:
            yield from _origins(f"{module}.{original}", "", words)
    if name and _source(f"{module}.{name}"):
        yield from _origins(f"{module}.{name}", "", words)


@cache
def _lazy_exports(package: str) -> list[tuple[str, str, str]]:
    """lazy_loader imports what a package's stub lists, so no import statement leads there."""
    source = _source(package)
    if source is None or not (stub := source.with_suffix(".pyi")).is_file():
        return []
    return list(_imports(ast.parse(stub.read_bytes()), package)) if stub.stem == "__init__" else []
