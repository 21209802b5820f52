"""The stored form of fitted rules and scorecards."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from softcut._types import Floats
from softcut.inputs import Columns
from softcut.models.additive._card import Card, Curve, Scale
from softcut.models.additive._conditions import Among, Condition, Missing, Ramp
from softcut.models.additive._rule_list import RuleList
from softcut.models.readable._extents import Extent
from softcut.models.readable._model import Model
from softcut.models.readable._ranges import LEVELS, Ranges
from softcut.models.rules._base import N_SIGNS, RuleBase, Trust
from softcut.models.rules._inference import Rules
from softcut.partition import WHOLE_LINE

FORMAT = "softcut.model"
# Version 2 only adds keys, each of which may be absent.
VERSIONS = 1, 2

Label: TypeAlias = str | bool | int | float
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
# JSON has no infinity.
End: TypeAlias = float | Literal["-inf", "inf"]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Column(_Part):
    name: str | None = None
    categories: tuple[Label, ...] | None = None
    special: tuple[float, ...] | None = None
    extent: tuple[float, float, bool] | None = None


class _Stored(_Part):
    format: str
    version: int
    columns: list[_Column]
    classes: tuple[Label, ...]
    event: Literal[0, 1] = 1
    thresholds: tuple[Annotated[float, Field(gt=0)], ...] = ()
    missing_codes: tuple[Label, ...] = ()
    ranges: Ranges | None = None

    def shared(self) -> dict[str, Any]:
        """The fields that any kind of model may have."""
        _require(len(self.thresholds) in (0, len(self.classes)), "a class has no threshold")
        _require(self.event == 1 or len(self.classes) == 2, "an event needs two classes")
        if ranges := self.ranges:
            is_whole = 0 < len(ranges.sizes) == len(ranges.predictions) and not self.classes
            is_whole &= len(ranges.multiples) == len(LEVELS)
            is_in_order = bool((np.diff(ranges.predictions) >= 0).all())
            _require(is_whole and is_in_order, "its ranges are wrong")
        extents = {j: Extent(*each.extent) for j, each in enumerate(self.columns) if each.extent}
        decision = self.model_dump(include={"event", "thresholds"})
        return decision | {"extents": extents, "ranges": ranges}

    def head(self) -> tuple[Columns, tuple[Label, ...]]:
        names = tuple(each.name for each in self.columns if each.name is not None)
        categories = tuple(each.categories for each in self.columns)
        _require(len(categories) > 0, "it has no column")
        _require(
            len(set(names)) == len(names) in (0, len(categories)), "names repeat or are absent"
        )
        listed = [self.classes, *filter(None, categories)]
        _require(all(len(set(each)) == len(each) for each in listed), "a class or category repeats")
        _require(len(self.classes) != 1, "it has only one class")
        special = {j: each.special for j, each in enumerate(self.columns) if each.special}
        _require(not any(categories[j] is not None for j in special), "a nominal column has codes")
        columns = Columns(names or None, categories).with_codes(special, self.missing_codes)
        return columns, self.classes

    def by_output(self, rows: Iterable[Sequence[float]]) -> Floats:
        n_outputs, rows = len(self.classes) if len(self.classes) > 2 else 1, list(rows)
        _require(all(len(row) == n_outputs for row in rows), f"an effect needs {n_outputs} numbers")
        return np.array(rows, float).reshape(-1, n_outputs)

    def n_categories(self, column: int) -> int | None:
        _require(0 <= column < len(self.columns), f"there is no column {column}")
        categories = self.columns[column].categories
        return None if categories is None else len(categories)


class _Rule(_Part):
    conditions: tuple[Condition, ...] = Field(min_length=1)
    effects: list[float]
    coverage: Share


class _Rules(_Stored):
    kind: Literal["rules"] = "rules"
    base: list[float]
    rules: list[_Rule]

    @classmethod
    def of(cls, model: RuleList, **head: Any) -> Self:
        parts = zip(model.rules, model.effects.tolist(), model.coverages.tolist(), strict=True)
        rules = [_Rule(conditions=r, effects=e, coverage=min(c, 1.0)) for r, e, c in parts]
        return cls(base=model.base.tolist(), rules=rules, **head)

    def model(self) -> Model:
        for each in (condition for rule in self.rules for condition in rule.conditions):
            n_codes, fault = self.n_categories(each.column), f"{each} does not suit its column"
            if isinstance(each, Among):
                _require(bool(each.codes) and set(each.codes) <= set(range(n_codes or 0)), fault)
            else:
                is_backward = isinstance(each, Ramp) and each.low > each.high
                codes = self.columns[each.column].special or ()
                is_coded = (
                    each.code in (None, *codes)
                    if isinstance(each, Missing)
                    else each.special == codes
                )
                _require(n_codes is None and not is_backward and is_coded, fault)
        return RuleList(
            *self.head(),
            self.by_output([self.base])[0],
            tuple(rule.conditions for rule in self.rules),
            self.by_output(rule.effects for rule in self.rules),
            np.array([rule.coverage for rule in self.rules]),
        )


class _Curve(_Part):
    column: int
    cores: list[tuple[End, End]] = Field(min_length=1)
    points: list[list[float]]
    coverages: list[Share]
    errors: list[list[float]] | None = None
    quantiles: list[float] = []


class _Scorecard(_Stored):
    kind: Literal["scorecard"] = "scorecard"
    base: list[float]
    curves: list[_Curve]
    scale: Scale | None = None

    @classmethod
    def of(cls, model: Card, **head: Any) -> Self:
        curves = [
            _Curve(
                column=each.column,
                cores=list(map(_ends, each.cores)),
                points=each.points.T.tolist(),
                coverages=each.coverages.tolist(),
                errors=None if each.errors is None else each.errors.T.tolist(),
                quantiles=list(each.quantiles),
            )
            for each in model.curves
        ]
        return cls(base=model.base.tolist(), curves=curves, scale=model.scale, **head)

    def model(self) -> Model:
        columns = [curve.column for curve in self.curves]
        _require(len(set(columns)) == len(columns), "a column has two curves")
        if scale := self.scale:
            is_positive = min(scale.odds, scale.pdo) > 0
            _require(is_positive and len(self.classes) == 2, "its scale is wrong")
        head, base = self.head(), self.by_output([self.base])[0]
        return Card(*head, base, tuple(map(self._curve, self.curves)), scale)

    def _curve(self, curve: _Curve) -> Curve:
        cores, n_codes = np.array(curve.cores, float), self.n_categories(curve.column)
        ends, fault = cores.ravel(), f"the curve of column {curve.column} has wrong"
        first, last = (-np.inf, np.inf) if n_codes is None else (0, n_codes - 1)
        is_in_order = np.isfinite(ends[1:-1]).all() and (ends[:-1] <= ends[1:]).all()
        _require(bool(is_in_order and (ends[0], ends[-1]) == (first, last)), f"{fault} cores")
        if n_codes is not None:
            _require(bool((cores[1:, 0] == cores[:-1, 1].round() + 1).all()), f"{fault} cores")
        special = tuple(sorted(set(self.columns[curve.column].special or ())))
        lengths = {len(curve.points), len(curve.coverages), len(curve.errors or curve.points)}
        _require(lengths == {len(cores) + len(special) + 1}, f"{fault} lengths")
        points, coverages = self.by_output(curve.points).T, np.array(curve.coverages)
        errors = self.by_output(curve.errors).T if curve.errors else None
        return Curve(
            curve.column, cores, points, coverages, special, errors, tuple(curve.quantiles)
        )


class _Set(_Part):
    column: int
    corners: tuple[End, End, End, End]
    # The core before tuning, if that moved it.
    anchor: tuple[End, End] | None = None


class _BaseRule(_Part):
    sets: list[_Set]
    output: float
    label: int = 0
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.5


class _RuleBase(_Stored):
    kind: Literal["rule base"] = "rule base"
    spans: list[Annotated[float, Field(ge=0)]]
    priors: list[Share] = []
    trust: list[float] = []
    rules: list[_BaseRule] = Field(min_length=1)

    @classmethod
    def of(cls, model: RuleBase, **head: Any) -> Self:
        rules, trust = [], model.trust
        for k, (premise, anchor) in enumerate(
            zip(model.rules.premises, model.anchors, strict=True)
        ):
            sets = [
                _Set(column=j, corners=_ends(premise[j]))
                if (premise[j, 1:3] == anchor[j, 1:3]).all()
                else _Set(column=j, corners=_ends(premise[j]), anchor=_ends(anchor[j, 1:3]))
                for j in np.flatnonzero(np.isfinite(premise).any(axis=1)).tolist()
            ]
            rules.append(_BaseRule(sets=sets, output=float(model.rules.outputs[k])))
            if trust is not None:
                rules[-1].label = int(model.rules.labels[k])
                rules[-1].confidence = float(trust.confidences[k])
        if trust is not None:
            head |= {"priors": trust.priors.clip(0, 1).tolist(), "trust": trust.effects.tolist()}
        return cls(spans=model.spans.tolist(), rules=rules, **head)

    def model(self) -> Model:
        n_classes = len(self.classes)
        lengths = len(self.spans), len(self.priors), len(self.trust)
        expected = len(self.columns), n_classes, N_SIGNS * bool(n_classes)
        _require(lengths == expected, f"spans, priors and trust need {expected} numbers")
        premises, anchors = np.tile(WHOLE_LINE, (2, len(self.rules), len(self.columns), 1))
        for k, rule in enumerate(self.rules):
            _require(0 <= rule.label < max(n_classes, 1), f"rule {k} has no such class")
            for each in rule.sets:
                n_codes, (a, b, c, d) = self.n_categories(each.column), map(float, each.corners)
                is_closed = (a > -np.inf or b == a) and (d < np.inf or c == d)
                is_coded = n_codes is None or 0 <= a <= d < n_codes
                _require(a <= b <= c <= d and is_closed and is_coded, f"rule {k} has a wrong set")
                premises[k, each.column] = a, b, c, d
                anchors[k, each.column] = np.repeat(np.array(each.anchor or (b, c), float), 2)
        outputs, labels, confidences = (
            np.array([getattr(rule, name) for rule in self.rules])
            for name in ("output", "label", "confidence")
        )
        rules = Rules(premises, outputs.astype(float), labels, n_classes)
        trust = Trust(confidences, np.array(self.priors), np.array(self.trust))
        return RuleBase(
            *self.head(), rules, anchors, np.array(self.spans), trust if n_classes else None
        )


_FORMS: dict[type, Any] = {RuleList: _Rules, Card: _Scorecard, RuleBase: _RuleBase}
_ANY_FORM: TypeAdapter[_Rules | _Scorecard | _RuleBase] = TypeAdapter(
    Annotated[_Rules | _Scorecard | _RuleBase, Field(discriminator="kind")]
)


def dumps(model: Model) -> str:
    names = model.columns.names or [None] * len(model.columns)
    columns = [
        _Column(
            name=name,
            categories=model.columns.categories[j],
            special=model.columns.special_codes(j) or None,
            extent=model.extents.get(j),
        )
        for j, name in enumerate(names)
    ]
    # As in SQL, a class such as an interval or a date becomes text.
    classes = tuple(each if isinstance(each, Label) else str(each) for each in model.classes)
    head = {key: getattr(model, key) for key in ("event", "thresholds", "ranges")}
    head |= {"columns": columns, "classes": classes, "missing_codes": model.columns.missing}
    stored = _FORMS[type(model)].of(model, format=FORMAT, version=VERSIONS[-1], **head)
    document = stored.model_dump(exclude_none=True)
    return json.dumps(document, allow_nan=False, ensure_ascii=False)


def loads(text: str | bytes, reader: str, kinds: Sequence[str], has_classes: bool) -> Model:
    """The model in `text`, if the estimator named `reader` can use it."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This model is not valid JSON: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f'This is not a softcut model: it lacks "format": "{FORMAT}".')
    if document.get("version") not in VERSIONS:
        raise ValueError(
            f"This model has format version {document.get('version')!r}, and this softcut reads "
            f"up to version {VERSIONS[-1]}. A newer softcut may read it."
        )
    try:
        stored = _ANY_FORM.validate_json(json.dumps(document))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:])) or "kind"
        raise ValueError(f"This model is damaged: {place}: {first['msg']}.") from None
    if stored.kind not in kinds or bool(stored.classes) != has_classes:
        target = "classes" if stored.classes else "a quantity"
        raise ValueError(
            f"{reader} cannot load this model, which is of the kind {stored.kind!r} and predicts "
            f"{target}. Load it with the class that saved it."
        )
    return replace(stored.model(), **stored.shared())


def _ends(numbers: Floats) -> Any:
    return tuple(number if np.isfinite(number) else str(number) for number in numbers.tolist())


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(f"This model is damaged: {fault}.")
