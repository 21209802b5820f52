"""The keys of config.yaml and data/catalogue.yaml."""

import difflib
import itertools
import json
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    PositiveInt,
    StringConstraints,
    Tag,
    field_validator,
    model_validator,
)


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


def _drop_nulls(entries: Any) -> Any:
    """Mappings merge, so null is the way for a later config file to remove an entry."""
    if not isinstance(entries, dict):
        return entries
    return {name: entry for name, entry in entries.items() if _typed(entry) is not None}


def suggestion(word: object, known: Any) -> str:
    options = sorted(map(str, known))
    if close := difflib.get_close_matches(str(word).lower(), options, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(options) or '(none)'}."


# Names become parts of paths and targets.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w. -]*$")]
Params = dict[str, Annotated[Any, AfterValidator(_typed)]]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, content: Any) -> Any:
        for key in content if isinstance(content, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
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
    """A file of the user's, with the options of `read_dataset`."""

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
    bins: Literal["ordinal", "onehot"] = "ordinal"
    raw: bool = False
    time_ratio: bool = False
    first_splits: PositiveInt | None = None


class Method(Section):
    partitioner: Name | None = None
    selector: Name | None = None
    model: Name
    params: dict[Name, Params] = {}

    @property
    def stages(self) -> dict[str, str]:
        """The estimator of each stage that the method has."""
        return self.model_dump(include={"partitioner", "selector", "model"}, exclude_none=True)


class Grid(Section):
    """Every combination of these estimators. The name `none` skips a stage."""

    partitioners: list[Name] = ["none"]
    selectors: list[Name] = ["none"]
    models: list[Name]

    @property
    def methods(self) -> dict[str, Method]:
        found = {}
        for names in itertools.product(self.partitioners, self.selectors, self.models):
            partitioner, selector = (None if name == "none" else name for name in names[:2])
            method = Method(partitioner=partitioner, selector=selector, model=names[2])
            found["+".join(method.stages.values())] = method
        return found


class Override(Section):
    nominal: list[str] | None = None
    plan: Name | None = None
    replace: dict[Name, Name] = {}
    params: dict[Name, Params] = {}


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


class Study(Section):
    title: str | None = None
    published: str | None = None
    datasets: list[Name] = []
    plan: Name | None = None
    blocks: dict[Name, Block]
    overrides: dict[Name, Override] = {}
    keep_going: bool = False
    budgets: dict[Name, Budget] = {}
    own_jobs: list[Name] = []
    comparisons: list[tuple[str, str]] = []
    tables: dict[Name, Call] = {}
    figures: dict[Name, Call] = {}
    advice: Call | None = None

    _without_nulls = field_validator("blocks", "tables", "figures", mode="before")(_drop_nulls)


class Config(Section):
    seed: int
    strict: bool
    sources: list[Literal["mirror", "url", "installed", "wheel"]]
    claims: str | None = None
    datasets: dict[Name, Dataset]
    plans: dict[Name, Call]
    estimators: dict[Name, Estimator]
    methods: dict[Name, Method]
    studies: dict[Name, Study]

    _without_nulls = field_validator("studies", mode="before")(_drop_nulls)

    def methods_of(self, block: Block) -> dict[str, Method]:
        listed = {name: self.methods[name] for name in block.methods}
        return listed | (block.grid.methods if block.grid else {})
