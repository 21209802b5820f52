"""The keys of the three kinds of dataset: public, generated and the user's own."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, PositiveInt, StringConstraints, Tag

from softcut.study.config.section import Call, Section

FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w. -]*$")]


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
