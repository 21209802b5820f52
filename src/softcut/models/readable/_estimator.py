"""The estimators whose fit is a `Model`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.validation import check_is_fitted

from softcut._files import replacing
from softcut._types import Data, Floats
from softcut.inputs import TableEstimator
from softcut.models.readable._model import Model
from softcut.partition import Partition, check_partitioner


class ReadableEstimator(TableEstimator):
    # The kinds of stored model that it can load.
    _kinds: ClassVar[tuple[str, ...]]
    partitioner: BaseEstimator | Partition | None
    categorical_features: Sequence[int | str] | None
    # Or None, if the estimator placed its own sets.
    partition_: Any

    def check_parameters(self) -> None:
        super().check_parameters()
        check_partitioner(self.partitioner)

    def _keep(self, model: Model) -> Self:
        self._model, self.columns_ = model, model.columns
        if hasattr(model, "n_rules"):
            self.n_rules_ = model.n_rules
        return self

    def _fitted(self) -> Model:
        check_is_fitted(self, "columns_")
        return self._model

    def _predict(self, X: Data) -> Floats:
        return self._fitted().predict(self._read_fitted(X).values)

    def to_text(self) -> str:
        """The model in words, in the columns' own names and units."""
        return "\n".join(self._fitted().lines())

    def to_sql(self, table: str | Sequence[str]) -> str:
        """One SELECT that gives the column `predicted` for each row of `table`.

        `table` is a name, or a tuple such as (schema, name). Additive rules and scorecards also
        give `probability:CLASS` for each class, for which the database needs `EXP`.
        """
        return self._fitted().query(table)

    def to_json(self) -> str:
        """The fitted model as versioned JSON. It holds neither training rows nor settings."""
        from softcut.models.readable._stored import dumps

        return dumps(self._fitted())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """An estimator that predicts and prints as the one whose `to_json` gave `text`."""
        from softcut.models.readable._stored import loads

        estimator = cls()
        model = loads(text, cls.__name__, cls._kinds, is_classifier(estimator))
        estimator.n_features_in_ = len(model.columns)
        if model.columns.names is not None:
            estimator.feature_names_in_ = np.array(model.columns.names, dtype=object)
        if model.classes:
            estimator.classes_ = np.array(model.classes)
        return estimator._keep(model)

    def save(self, path: str | PathLike[str]) -> None:
        """Write `to_json` to a file."""
        content = self.to_json().encode()
        with replacing(Path(path)) as temporary:
            temporary.write_bytes(content)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` wrote."""
        return cls.from_json(Path(path).read_bytes())
