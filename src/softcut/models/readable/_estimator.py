"""The estimators whose fit is a `Model`."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin, is_classifier
from sklearn.utils.validation import check_is_fitted

from softcut._files import replacing
from softcut._sql import Query
from softcut._types import Data, Floats
from softcut.inputs import Category, TableClassifier, TableEstimator, check_real, read_numbers
from softcut.models.readable._extents import far_cells
from softcut.models.readable._model import Model
from softcut.models.readable._ranges import Ranges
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
        self._model, self.columns_, self._thresholds = model, model.columns, model.thresholds
        if hasattr(model, "n_rules"):
            self.n_rules_ = model.n_rules
        return self

    def _fitted(self) -> Model:
        check_is_fitted(self, "columns_")
        return self._model

    def _changed(self, **changes: Any) -> Self:
        return copy.copy(self)._keep(replace(self._fitted(), **changes))

    def _values(self, X: Data) -> Floats:
        return self._read_fitted(X).with_special_codes()

    def _predict(self, X: Data) -> Floats:
        return self._fitted().predict(self._values(X))

    def with_missing_codes(self, codes: Sequence[Category]) -> Self:
        """A copy of the fitted model that reads these values, such as -999, as missing."""
        return self._changed(columns=self._fitted().columns.with_codes(missing=codes))

    def far_values(self, X: Data) -> pd.DataFrame:
        """For each cell, whether it is far outside the training rows, so that nothing is known.

        A number is far if it is beyond their range by more than half of that range, or has a sign
        that none of them had.
        """
        model = self._fitted()
        names = list(map(model.columns.name, range(len(model.columns))))
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(far_cells(model.extents, self._read_fitted(X).values).T, index, names)

    def to_text(self) -> str:
        """The model in words, in the columns' own names and units."""
        return "\n".join(self._fitted().notes() + self._fitted().lines())

    def to_sql(
        self,
        table: str | Sequence[str],
        keep: Sequence[str] | None = None,
        dialect: str | None = None,
        *,
        points: bool = False,
        level: float | None = None,
        mark_far: bool = False,
    ) -> str:
        """One SELECT that gives the column `predicted` for each row of `table`.

        Additive rules and scorecards also give `probability:CLASS` for each class.

        Parameters
        ----------
        table : str, or a tuple such as (schema, name)
        keep : list of str, optional
            The columns of the table to carry along, such as its key. By default, all.
        dialect : str, default="sqlite"
            The database, as sqlglot names it, such as "postgres", "duckdb" or "mysql".
        points : bool, default=False
            For a scorecard, add each column's points as `points:COLUMN`, and the row's total as
            `points`.
        level : float, optional
            For a regressor, add `predict_range` as `predicted:low` and `predicted:high`.
        mark_far : bool, default=False
            Add `far_outside`, which names a row's first column among `far_values`, or is NULL.
        """
        model = self._fitted()
        sql = Query(model.columns, table, keep, dialect)
        first, later, hidden = model.outputs(sql)
        if points:
            if not hasattr(model, "sql_points"):
                raise ValueError("Only a scorecard has points for each column.")
            first |= model.sql_points(sql)
        if level is not None:
            later |= self._ranges().sql(sql.earlier("predicted"), level)
        if mark_far:
            first["far_outside"] = model.sql_far(sql)
        return sql.select(first, later, hidden)

    def _ranges(self) -> Ranges:
        if (ranges := self._fitted().ranges) is None:
            raise ValueError(
                "This model has no ranges. A regressor's with_ranges learns them from the errors "
                "on other rows than it was fitted on."
            )
        return ranges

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


class ReadableClassifier(TableClassifier, ReadableEstimator):
    def predict_proba(self, X: Data) -> Floats:
        """Class probabilities, of shape (n_rows, n_classes)."""
        return self._predict(X)

    def with_threshold(self, threshold: float | Mapping[Any, float]) -> Self:
        """A copy of the fitted model that predicts the event above this probability.

        A dict gives each class a threshold. The class whose probability is the largest multiple
        of its own is then predicted, so the classes' shares of the rows suit balanced accuracy.
        """
        model = self._fitted()
        if isinstance(threshold, Mapping) and set(threshold) == set(model.classes):
            given = [threshold[label] for label in model.classes]
        elif len(model.classes) == 2 and not isinstance(threshold, Mapping):
            check_real("threshold", threshold, 0, 1)
            given = [threshold, 1 - threshold][:: 1 - 2 * model.event]
        else:
            raise ValueError(f"threshold must be a dict with the classes {list(model.classes)}.")
        for each in given:
            check_real("Each class's threshold", each, 1e-100, 1e100)
        return self._changed(thresholds=tuple(float(each / sum(given)) for each in given))


class ReadableRegressor(RegressorMixin, ReadableEstimator):
    def predict(self, X: Data) -> Floats:
        """The predicted number for each row."""
        return self._predict(X)

    def predict_range(self, X: Data, level: float = 0.9) -> Floats:
        """The two ends of a range for each row, which holds the share `level` of new targets.

        `level` is 0.5, 0.8, 0.9, 0.95 or 0.99.
        """
        return self._ranges().around(self.predict(X), level)

    def with_ranges(self, y: Data, predicted: Data) -> Self:
        """A copy whose ranges come from held-out predictions, as by `cross_val_predict`."""
        y, predicted = (read_numbers(each, len(y)) for each in (y, predicted))
        return self._changed(ranges=Ranges.learn(predicted, y - predicted))
