"""Builds a trial's whole pipeline from its recipe, which is the JSON that study.json holds."""

from typing import Any, Self

from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from softcut.study.method.modelling import ModelStep
from softcut.study.method.partitioning import PartitionStep
from softcut.study.method.seeding import build
from softcut.study.method.selecting import SelectStep
from softcut.study.metrics.scorers import Scorer
from softcut.study.splitting.plans import InnerSplits

_STEPS = {"partitioner": PartitionStep, "selector": SelectStep, "model": ModelStep}


class Search(GridSearchCV):
    """Takes the first of each list of values where the rows allow no inner split."""

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        if self.cv.get_n_splits(X, y):
            return super().fit(X, y, **params)
        self.best_params_ = {name: values[0] for name, values in self.param_grid.items()}
        self.best_estimator_ = clone(self.estimator).set_params(**self.best_params_).fit(X, y)
        self.n_splits_, self.scorer_, self.multimetric_ = 0, self.scoring, False
        return self


def method_steps(recipe: dict[str, Any], scorer: Scorer, regression: bool) -> list[tuple[str, Any]]:
    """Unfitted. A tuned method has one step, `search`, around all the others."""
    steps = []
    for stage, step in _STEPS.items():
        if call := recipe["stages"].get(stage):
            estimator = build(call["path"], call["params"], call["seed"])
            own = {key: recipe[key] for key in ("encoding", "balance") if stage == "model"}
            steps.append((stage, step(estimator, regression, **own)))
    if not (tuning := recipe.get("tuning")):
        return steps
    grid = {key(each): each["values"] for each in tuning["parameters"]}
    splits = InnerSplits(tuning["folds"], tuning["seed"], regression)
    return [("search", Search(Pipeline(steps), grid, scoring=scorer.signed(), cv=splits))]


def key(parameter: dict[str, Any]) -> str:
    return f"{parameter['stage']}__estimator__{parameter['name']}"
