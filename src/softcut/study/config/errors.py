"""The error that names a wrong key of the config, and the ways to raise it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import ValidationError

from softcut.evaluation.files import RunError
from softcut.study.config.section import Section
from softcut.tabular import near_matches

_Section = TypeVar("_Section", bound=Section)


class ConfigError(RunError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"Config error at {key or 'the top level'}: {problem}")
        self.problem = problem


@contextmanager
def blaming(key: str, *errors: type[BaseException], prefix: str = "") -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise ConfigError(key, f"{prefix}{error}") from None


def validated(model: type[_Section], content: Any, prefix: str = "") -> _Section:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] not in ("value_error", "missing"):
            problem += f", got {first['input']!r}"
        parts = [str(part) for part in first["loc"] if not str(part).startswith("(")]
        raise ConfigError(prefix + ".".join(parts), problem) from None


def check_known(key: str, names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise ConfigError(key, f"unknown {kind} {name!r}. {near_matches(name, known)}")
