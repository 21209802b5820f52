"""Finds the class or function that a config's `path` names."""

import gc
import hashlib
import importlib.util
import inspect
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any


@contextmanager
def quick_imports() -> Iterator[None]:
    """Keep the garbage collector off the scientific stack, where it costs a fifth of start-up."""
    was_on, loaded = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > loaded:
            gc.freeze()
        if was_on:
            gc.enable()


def resolve(path: str) -> Any:
    """`path` is `package.module.Name`, or `folder/file.py:Name`."""
    file, _, name = path.rpartition(":")
    if not file.endswith(".py"):
        return _import(path)
    return getattr(_load(file, Path(file).expanduser().absolute()), name)


def named_module(path: str) -> str:
    """The module in which `path` looks its name up, which may not be the one that defines it."""
    file = path.rpartition(":")[0]
    if file.endswith(".py"):
        return _load(file, Path(file).expanduser().absolute()).__name__
    return file or path.rpartition(".")[0]


@cache
def accepts(path: str, parameter: str) -> bool:
    return parameter in inspect.signature(resolve(path)).parameters


@cache
def _import(path: str) -> Any:
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # so that a module in the working directory is found by its name
    with quick_imports():
        return pkgutil.resolve_name(path)


@cache
def _load(given: str, file: Path) -> ModuleType:
    # A name of its own, so that a file called random.py or two called method.py do no harm.
    name = f"local_{hashlib.sha256(given.encode()).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or not file.is_file():
        raise ImportError(f"there is no file {file}")
    sys.path.append(str(file.parent))  # for the modules beside it
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    # From the source, since cached bytecode misses an edit within the same second.
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module
