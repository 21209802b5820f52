"""The keys of config.yaml and data/catalogue.yaml."""

import itertools
import json
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    Tag,
    ValidationInfo,
    field_validator,
    model_validator,
)
from snakemake.utils import update_config

from softcut.tabular import near_matches


def _typed(value: Any) -> Any:
    """Numbers, booleans and null arrive as text from `--config`, and so does YAML's 1e-3."""
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not isinstance(value, str):
        return value
    try:
        return json.loads({"True": "true", "False": "false", "None": "null"}.get(value, value))
    except ValueError:
        return value


def drop_nulls(entries: Any) -> Any:
    """Mappings merge, so null is the way for a later config file to remove an entry."""
    if not isinstance(entries, dict):
        return entries
    return {name: entry for name, entry in entries.items() if _typed(entry) is not None}


# Names become parts of paths and targets.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w. -]*$")]
Params = dict[str, Annotated[Any, AfterValidator(_typed)]]
# Values to try for each parameter.
Tune = dict[str, Annotated[list[Any], Field(min_length=1), AfterValidator(_typed)]]
Bins = Literal["auto", "ordinal", "onehot", "codes", "memberships"]
BASELINE = "constant"
MOST_READINGS = 500


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, content: Any) -> Any:
        for key in content if isinstance(content, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {near_matches(str(key), cls.model_fields)}")
        return content


class Wheel(Section):
    requirement: Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*==[\w.]+$")]
    member: str


class File(Section):
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{64}$", to_lower=True)]
    urls: list[str] = []
    wheel: Wheel | None = None


class Lags(Section):
    column: int
    steps: list[PositiveInt]


class TextReader(Section):
    format: Literal["text", "pandas_xz"]
    separator: str = ","
    skip_rows: int = 0
    comment: str | None = None
    missing: list[str] = []
    join: Literal["rows", "columns"] = "rows"
    target: int = -1
    drop: list[int] = []
    lags: list[Lags] = []
    labels: dict[str, str] = {}


class ArrayReader(Section):
    format: Literal["matlab", "rdata"]
    features: str
    target: str
    labels: dict[str, str] = {}


class Copy(Section):
    files: Annotated[dict[FileName, File], Field(min_length=1)]
    reader: Annotated[TextReader | ArrayReader, Field(discriminator="format")]


class Call(Section):
    """A class or function, and its keyword arguments."""

    path: str
    params: Params = {}


class Described(Section):
    title: str | None = None
    licence: str | None = None
    credit: str | None = None
    nominal: list[str] = []
    regression: bool = False


class PublicDataset(Described, Copy):
    other_copies: list[Copy] = []

    @property
    def copies(self) -> list[dict[str, Any]]:
        copies = self, *self.other_copies
        return [copy.model_dump(include={"files", "reader"}) for copy in copies]


class OwnDataset(Described):
    """A file of the user's, with the options of `read_to_split`."""

    path: str
    target: str | None = None  # a KEEL file declares its own
    # Without its file, an optional dataset is reported as not available.
    optional: bool = False
    numeric: list[str] = []
    drop: list[str] = []
    missing: list[str] = []
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    quote: str | None = None
    header: str | None = None
    skip: list[str] | str = []
    keep: list[str] | str = []
    group: str | None = None
    time: str | None = None
    # Whether one of KEEL's files of folds stands for them all.
    folds: bool = True

    @property
    def reading(self) -> dict[str, Any]:
        return self.model_dump(exclude={"title", "licence", "credit", "optional"})


class GeneratedDataset(Described):
    generator: Call


def _kind(entry: Any) -> str:
    keys = entry if isinstance(entry, dict) else getattr(entry, "__dict__", {})
    return "(generated)" if "generator" in keys else "(public)" if "files" in keys else "(own)"


Dataset = Annotated[
    Annotated[PublicDataset, Tag("(public)")]
    | Annotated[OwnDataset, Tag("(own)")]
    | Annotated[GeneratedDataset, Tag("(generated)")],
    Discriminator(_kind),
]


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
    own_jobs: list[Name] = []  # has no effect, since the cache keeps fits apart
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
        listed = (self.datasets[d] for b in study.blocks.values() for d in study.datasets_of(b))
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
