"""A hash of the code that a class or function reaches through its imports.

Syntax trees are hashed, so comments, docstrings and spacing do not count. An installed library
counts by its version, if it is a numeric one or if the config or a user's module names it.
"""

import ast
import importlib.metadata
import importlib.util
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from softcut.evaluation.files import digest
from softcut.evaluation.importing import named_module, resolve

NUMERIC_LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy")
# Imported to offer `plot`, but no fit or score passes through them.
_NEVER_RUN = ("plot_partition", "plot_card")


@cache
def library_versions() -> dict[str, str]:
    return {name: importlib.metadata.version(name) for name in NUMERIC_LIBRARIES}


def home(path: str) -> str:
    """The module that defines what `path` names."""
    return inspect.unwrap(resolve(path)).__module__


@cache
def library_package(path: str) -> str | None:
    """The package of an estimator of softcut's library, such as `select`; None for any other."""
    top, *packages = home(path).split(".")[:-1] or [""]
    is_estimator = top == "softcut" and not {"study", "evaluation"} & set(packages)
    return ".".join(packages) if is_estimator else None


@cache
def fingerprint(path: str, unused: tuple[str, ...] = ()) -> str:
    """`unused` has names and modules of softcut's that are imported, but known not to run."""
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
            skipped = {*unused, *_NEVER_RUN}
            imports = [(n, at) for n, at in imports if not {n, at} & skipped and _source(at)]
        waiting += [origin for _, origin in imports]
    return digest([found, library_versions()])


@cache
def _location(package: str) -> Path | None:
    """The folder or file of a package that a fingerprint looks at. Nothing is imported."""
    if package in (*sys.stdlib_module_names, *NUMERIC_LIBRARIES, "sklearn", "__main__"):
        return None
    spec = importlib.util.find_spec(package)
    found = spec and next(iter(spec.submodule_search_locations or []), spec.origin)
    return Path(found) if found else None


@cache
def _versions(package: str) -> list[str]:
    """Those of the distributions that installed it, wherever that was. A user's module has none."""
    if package == "softcut" or (location := _location(package)) is None:
        return []
    beside = importlib.metadata.distributions(path=[str(location.parent)])
    own = re.compile(rf"^{re.escape(location.name)}[/,]", re.MULTILINE)
    return sorted(each.version for each in beside if own.search(each.read_text("RECORD") or ""))


@cache
def _source(module: str) -> Path | None:
    """The file of a module of softcut's or of the user's; None for an installed library's."""
    package, *inner = module.split(".")
    if (location := _location(package)) is None or _versions(package):
        return None
    if package != "softcut" and {"site-packages", "dist-packages"} & set(location.parts):
        return None
    path = location.joinpath(*inner)
    found = (path / "__init__.py", path.with_suffix(".py"))
    return next((file for file in found if file.is_file()), None)


@cache
def _parse(module: str) -> tuple[str, list[tuple[str, str]]]:
    """A module's hash, and each name that it imports with a module that the name leads to."""
    source = Path(str(_source(module)))
    # One pass lists the nodes and their values, far sooner than `ast.dump` and `ast.walk` would.
    waiting: list[Any] = [ast.parse(source.read_bytes(), source)]
    parts, statements = list[Any](), []
    while waiting:
        if (kind := type(node := waiting.pop())) is list:
            parts.append(["list"])
            waiting += [Ellipsis, *node]
        elif not isinstance(node, ast.AST):
            parts.append(node)
        elif not (isinstance(node, ast.Expr) and type(node.value) is ast.Constant):  # a docstring
            parts.append([kind.__name__])
            statements += [node] * (kind in (ast.Import, ast.ImportFrom))
            waiting += map(vars(node).get, node._fields)
    # A package's names are reached as `package.Name`, or by `getattr`.
    words = {part for part in parts if type(part) is str}
    imports = _imports(
        statements, module if source.stem == "__init__" else module.rpartition(".")[0]
    )
    found = [(name, each) for _, at, name in imports for each in _origins(at, name, words)]
    return digest(repr(parts)), found


def _imports(statements: Iterable[ast.AST], package: str) -> Iterator[tuple[str, str, str]]:
    """Each import's own name, its module, and the name that it takes from there, if any."""
    for node in statements:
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
    if source is None or source.stem != "__init__" or not source.with_suffix(".pyi").is_file():
        return []
    return list(_imports(ast.parse(source.with_suffix(".pyi").read_bytes()).body, package))
