"""The error for a user's mistake, and the wording that messages and notes share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class FileProblem(ValueError):
    """A fault in a table or its options. The message names the cause and the fix."""


class ContinuousTarget(FileProblem):
    """A target of measurements where classes are needed. `finding` is the cause alone."""

    def __init__(self, finding: str) -> None:
        super().__init__(finding)
        self.finding = finding

    def __str__(self) -> str:
        return (
            f"{self.finding} Use the `regression` option to predict a number, or list it in the "
            "`nominal` option if these are classes."
        )


class Questions(list[str]):
    """Gathers what the user must settle, so that one stop asks it all, a question to a line."""

    @contextmanager
    def gather(self) -> Iterator[None]:
        try:
            yield
        except ContinuousTarget:  # a comparison answers this itself
            raise
        except FileProblem as problem:
            self.append(str(problem))

    def ask(self) -> None:
        if self:
            more = [f"There are {len(self) - 30:,} more such questions."] * (len(self) > 30)
            raise FileProblem("\n".join(self[:30] + more))


def quoted(value: object, limit: int = 60) -> str:
    """A name or value in quotes, with its control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "...")


def listed(items: Iterable[object], limit: int = 12, *, quote: bool = True) -> str:
    every = list(items)
    shown = ", ".join(map(quoted if quote else str, every[:limit]))
    return shown if len(every) <= limit else f"{shown} and {len(every) - limit:,} more"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
