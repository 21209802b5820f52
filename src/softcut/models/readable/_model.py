"""A fitted model apart from its estimator: all that is printed, stored or turned into SQL."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from softcut._types import Floats
from softcut.inputs import Category, Columns


@dataclass(frozen=True, eq=False)
class Model(ABC):
    columns: Columns
    # A model of a quantity has none.
    classes: tuple[Category, ...]

    @abstractmethod
    def predict(self, values: Floats) -> Floats:
        """For `values[column, row]`, each row's quantity, or its probability of each class."""

    @abstractmethod
    def lines(self) -> list[str]: ...

    @abstractmethod
    def query(self, table: str | Sequence[str]) -> str: ...
