"""The keys of config.yaml: its estimators, methods and studies."""

# ruff: noqa: RUF012 (pydantic copies each default)

import itertools
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
)
from snakemake.utils import update_config

from softcut.study.config.datasets import Dataset, OwnDataset
from softcut.study.config.section import Call, Name, Params, Section, Tune, drop_nulls

Bins = Literal["auto", "ordinal", "onehot", "codes", "memberships"]
BASELINE = "constant"
MOST_READINGS = 500


class Estimator(Call):
    title: str | None = None
    rescore: dict[Name, Params] = {}
    tune: Tune = {}
    # Other classes: for a quantity, and for a method with no partitioner.
    regressor: str | None = None
    unpartitioned: str | None = None
    needs_classes: bool = False
    readable: bool = False
    bins: Bins = "auto"
    raw: bool = False
    time_ratio: bool = False
    first_splits: PositiveInt | None = None
    probes: list[Call] = []

    @property
    def evaluation(self) -> dict[str, Any]:
        """How a model is run. `rescore` and `time_ratio` are short for two probes."""
        probes = [("cadenas2013.probes.rescore", {"variants": self.rescore})] * bool(self.rescore)
        probes += [("xu2020.probes.time_ratio", {})] * self.time_ratio
        calls = [{"path": f"softcut.study.{path}", "params": params} for path, params in probes]
        calls += [probe.model_dump() for probe in self.probes]
        encoding = "raw" if self.raw else self.bins
        return {"encoding": encoding, "n_splits": self.first_splits, "probes": calls}


class Method(Section):
    partitioner: Name | None = None
    selector: Name | None = None
    model: Name
    params: dict[Name, Params] = {}
    tune: dict[Name, Tune] = {}

    @property
    def stages(self) -> dict[str, str]:
        """The estimator of each stage that the method has."""
        return self.model_dump(include={"partitioner", "selector", "model"}, exclude_none=True)


class Grid(Section):
    """Every combination of these estimators. The name `none` skips a stage."""

    partitioners: list[Name] = ["none"]
    selectors: list[Name] = ["none"]
    models: list[Name]
    # Names for the lists above, each of one estimator with changes to its parameters.
    variants: dict[Name, Annotated[dict[Name, Params], Field(min_length=1, max_length=1)]] = {}
    tune: dict[Name, Tune] = {}

    def methods(self, *, in_catalogue: bool) -> dict[str, Method]:
        """A block names them as in mdlp+svm and svm, the catalogue as in mdlp_svm and none_svm.

        One that the grid tunes ends in :tuned or _tuned, so that it can stand beside the plain one.
        """
        found = {}
        for names in itertools.product(self.partitioners, self.selectors, self.models):
            changes = [self.variants.get(name, {name: {}}) for name in names]
            partitioner, selector, model = (next(iter(each)) for each in changes)
            method = Method(
                partitioner=None if partitioner == "none" else partitioner,
                selector=None if selector == "none" else selector,
                model=model,
                params={name: p for each in changes for name, p in each.items() if p},
                tune={n: t for n, t in self.tune.items() if n in (partitioner, selector, model)},
            )
            parts = [n for at, n in enumerate(names) if n != "none" or (in_catalogue and at == 0)]
            joint, tuned = ("_", "_tuned") if in_catalogue else ("+", ":tuned")
            found[joint.join(parts) + tuned * bool(method.tune)] = method
        return found


class Override(Section):
    nominal: list[str] | None = None
    plan: Name | None = None
    replace: dict[Name, Name] = {}
    params: dict[Name, Params] = {}
    bins: dict[Name, Bins] = {}


class Block(Section):
    # Each defaults to the study's.
    datasets: list[Name] | None = None
    plan: Name | None = None
    methods: list[Name] = []
    grid: Grid | None = None
    sweep: dict[Name, Annotated[list[Params], Field(min_length=1)]] = {}


class Budget(Section):
    """The largest table that an estimator is tried on."""

    rows: PositiveInt | None = None
    attributes: PositiveInt | None = None


class Subset(Section):
    """What a study saves on the catalogue's datasets. With a table of the user's, it runs whole."""

    n_repeats: PositiveInt | None = None
    train_scores: bool = True
    # By block, the estimators to leave out.
    without: dict[Name, list[Name]] = {}

    def kept(self, block: str, methods: dict[str, Method]) -> dict[str, Method]:
        """A block that lacks any of them has been narrowed by the user, and runs as given."""
        without = set(self.without.get(block, []))
        if not without <= {name for each in methods.values() for name in each.stages.values()}:
            return methods
        return {
            key: each for key, each in methods.items() if without.isdisjoint(each.stages.values())
        }

    def shortened(self, plan: Call) -> Call:
        if not self.n_repeats or "n_repeats" not in plan.params:
            return plan
        return Call(path=plan.path, params=plan.params | {"n_repeats": self.n_repeats})


class Study(Section):
    title: str | None = None
    published: str | None = None
    readings: str | None = None
    datasets: list[Name] = []
    plan: Name | None = None
    blocks: dict[Name, Block]
    params: dict[Name, Params] = {}
    overrides: dict[Name, Override] = {}
    ranking: bool = False
    metric: str | None = None
    control: str | None = None
    inner_folds: Annotated[int, Field(ge=2)] = 3
    keep_going: bool = False
    time_limit: PositiveFloat | None = None
    budgets: dict[Name, Budget] = {}
    subset: Subset | None = None
    comparisons: list[tuple[str, str]] = []
    tables: dict[Name, Call] = {}
    figures: dict[Name, Call] = {}
    advice: Call | None = None

    _without_nulls = field_validator("blocks", "tables", "figures", mode="before")(drop_nulls)

    @property
    def is_of_a_paper(self) -> bool:
        return bool(self.published or self.readings)

    @property
    def is_ranking(self) -> bool:
        """A study that draws the benchmark's tables is one, whether or not it says so."""
        drawn = (call.path for call in (*self.tables.values(), *self.figures.values()))
        return self.ranking or any(path.startswith("softcut.study.benchmark.") for path in drawn)

    def datasets_of(self, block: Block) -> list[str]:
        return self.datasets if block.datasets is None else block.datasets

    @property
    def all_datasets(self) -> list[str]:
        """Those of all its blocks."""
        return [name for block in self.blocks.values() for name in self.datasets_of(block)]


class Sampling(Section):
    """Which of the papers' readings a run has."""

    count: Annotated[int, Field(ge=0, le=MOST_READINGS)] | None = None
    size: Name | None = None
    alone: bool = False


class Config(Section):
    seed: int
    strict: bool
    sources: list[Literal["mirror", "url", "installed", "wheel"]]
    claims: str | None = None
    readings: Sampling = Sampling()
    datasets: dict[Name, Dataset]
    plans: dict[Name, Call]
    estimators: dict[Name, Estimator]
    grids: dict[Name, Grid] = {}
    methods: dict[Name, Method]
    studies: dict[Name, Study]

    _without_nulls = field_validator("studies", mode="before")(drop_nulls)

    @field_validator("methods", mode="before")
    @classmethod
    def _over_the_grids(cls, methods: Any, info: ValidationInfo) -> Any:
        merged: dict[str, Any] = {}
        for grid in info.data.get("grids", {}).values():
            merged |= {k: m.model_dump() for k, m in grid.methods(in_catalogue=True).items()}
        if not isinstance(methods, dict):
            return methods
        update_config(merged, methods)
        return merged

    def methods_of(self, block: Block) -> dict[str, Method]:
        grids = {name: list(grid.methods(in_catalogue=True)) for name, grid in self.grids.items()}
        listed = {k: self.methods[k] for name in block.methods for k in grids.get(name, [name])}
        return listed | (block.grid.methods(in_catalogue=False) if block.grid else {})

    def usual_metric(self, study: Study, dataset: str) -> str:
        """A user's own classes may be far from equal, where accuracy rewards guessing."""
        if self.datasets[dataset].regression:
            return "rmse"
        if not study.is_ranking:
            return "accuracy"
        listed = (self.datasets[name] for name in study.all_datasets)
        has_own = any(isinstance(entry, OwnDataset) and not entry.regression for entry in listed)
        return "balanced_accuracy" if has_own else "accuracy"

    def changes_from(self, usual: dict[str, Any]) -> list[str]:
        """The parameters that differ from those in `usual`, and the datasets that are dropped."""
        changed = [
            f"{name}.{key} = {calls[name].params.get(key)} (default: {value})"
            for section, calls in (("plans", self.plans), ("estimators", self.estimators))
            for name, entry in usual.get(section, {}).items()
            for key, value in Call(path="", params=entry.get("params", {})).params.items()
            if calls[name].params.get(key) != value
        ]
        sampling = self.readings.model_dump(exclude_defaults=True)
        if any(study.readings for study in self.studies.values()):
            changed += [f"readings.{key} = {value}" for key, value in sampling.items()]
        for name, study in self.studies.items():
            listed = set((usual["studies"].get(name) or {}).get("datasets", []))
            if (kept := listed & set(study.datasets)) and kept != listed and not study.published:
                changed.append(f"{name} on {len(kept)} of its {len(listed)} datasets")
        return changed
