"""The keys of the files of the papers' claims, and their checks."""

import csv
import inspect
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from softcut.evaluation.importing import resolve
from softcut.study.config.errors import ConfigError, blaming, check_known, validated
from softcut.study.config.files import read_named_file
from softcut.study.config.schema import Config
from softcut.study.config.section import Call, Name, Params, Section

Evidence = Annotated[str, StringConstraints(pattern=r"^(tables|figures)/\w+$")]
# Earlier rules had one more.
PastVerdict = Literal["reproduced", "partly", "not reproduced", "inconclusive", "not testable"]


class Rule(Call):
    # A parameter's name in braces stands for its value.
    words: str


class Decides(Section):
    """A reading decides only if it meets each of the conditions that are set."""

    # It is `above` that, on more than `share` of the splits.
    metric: str | None = None
    above: float = 0
    share: Annotated[float, Field(ge=0, lt=1)] = 0.5
    # By choice, an option that the reading must not take.
    without: dict[Name, Name] = {}
    # A method, a dataset and a control. The method's mean accuracy there is above the control's.
    beats: tuple[str, Name, Name] | None = None
    # Completes "… decide nothing, because".
    reason: str


class Claim(Section):
    id: Name
    # A few plain words, with no capital and no full stop.
    phrase: str
    claim: str
    published: str
    evidence: list[Evidence] = []
    # Whether the figure of the readings shows it.
    headline: bool = False
    # Its rule's name, or why it cannot have one, or the argument that refutes it with no run.
    rule: Name | None = None
    untestable: str | None = None
    refuted: str | None = None
    params: Params = {}
    # A claim that says several things has a part for each, as changes to `params`.
    parts: dict[str, Params] = {}
    decides: Decides | None = None
    # What we had to reconstruct to test it.
    rests_on: str | None = None
    # Under the rules of version 0.1.0, which judged one reading.
    earlier_verdict: PastVerdict | None = None

    @model_validator(mode="after")
    def _has_a_rule_or_a_reason(self) -> Self:
        if sum(map(bool, [self.rule, self.untestable, self.refuted])) != 1:
            raise ValueError(
                "a claim has either a rule, or the reason why it is untestable or refuted."
            )
        return self


class Remark(Section):
    text: str
    evidence: list[Evidence] = []


class RuleChange(Section):
    """One that was made after results were seen."""

    claim: Name
    change: str
    before: PastVerdict
    # A change is committed before any run with it, so this may not be known.
    after: PastVerdict | None = None


class Paper(Section):
    citation: str
    proposed: str
    # The path of a function that says why the first claim, which is the main one, fares as it does.
    account: str | None = None
    glossary: dict[str, str] = {}
    # What the paper's own numbers rule out.
    ruled_out: list[Remark] = []
    deviations: list[str]
    rule_changes: list[RuleChange] = []
    # Plain names for the methods that label the parts of a claim.
    names: dict[str, str] = {}
    rules: dict[Name, Rule] = {}
    # By claim and seed, the verdicts of earlier runs at the default settings.
    by_seed: dict[str, dict[str, str]] = {}
    # A home for YAML anchors.
    shared: Any = None
    claims: list[Claim]

    def resolved_claims(self) -> list[dict[str, Any]]:
        return list(map(self.resolved, self.claims))

    def resolved(self, claim: Claim) -> dict[str, Any]:
        """With its rule's path and words, and all the parameters of each part."""
        found = claim.model_dump(exclude={"params"})
        found |= {"names": self.names, "words": "", "by_seed": self.by_seed.get(claim.id, {})}
        if claim.rule:
            rule, parts = self.rules[claim.rule], claim.parts or {"": {}}
            found["parts"] = {name: rule.params | claim.params | own for name, own in parts.items()}
            words = dict.fromkeys(rule.words.format(**each) for each in found["parts"].values())
            found |= {"rule": rule.path, "words": " ".join(words)}
        return found


class ClaimsFile(Section):
    rules: dict[Name, Rule]
    # Each paper's file, from the folder of this one.
    papers: dict[Name, str]
    # A table of verdicts: study, id, and a column for each seed.
    by_seed: str | None = None


def read_papers(config: Config, root: Path) -> dict[str, Paper]:
    """Those that this run has a study for."""
    if config.claims is None:
        return {}
    index = root / config.claims
    shared = validated(ClaimsFile, read_named_file("claims", index), f"{config.claims}: ")
    papers, by_seed = {}, defaultdict[str, dict[str, Any]](dict)
    with blaming(f"{config.claims}: by_seed", OSError, KeyError):
        text = (index.parent / shared.by_seed).read_text("utf-8") if shared.by_seed else ""
        for row in csv.DictReader(text.splitlines()):
            study, claim = row.pop("study"), row.pop("id")
            by_seed[study][claim] = {k.removeprefix("seed_"): v for k, v in row.items() if v}
    for name, file in shared.papers.items():
        if name in config.studies:
            content = read_named_file(f"{config.claims}: papers.{name}", index.parent / file)
            paper = validated(Paper, content, f"{file}: ")
            added = {"rules": shared.rules | paper.rules, "by_seed": by_seed[name]}
            papers[name] = paper.model_copy(update=added)
            _check(f"{file}: ", papers[name])
    return papers


def _check(where: str, paper: Paper) -> None:
    ids = [claim.id for claim in paper.claims]
    check_known(f"{where}rule_changes", [each.claim for each in paper.rule_changes], ids, "claim")
    with blaming(f"{where}account", ImportError, AttributeError):
        if paper.account:
            resolve(paper.account)
    for claim in paper.claims:
        key = f"{where}claims.{claim.id}"
        if ids.count(claim.id) > 1:
            raise ConfigError(key, "two claims have this id.")
        check_known(f"{key}.rule", filter(None, [claim.rule]), paper.rules, "rule")
        with blaming(f"{key}.params", KeyError, prefix="its rule needs "):
            found = paper.resolved(claim)
        for params in found["parts"].values() if claim.rule else ():
            if not {"method", "datasets"} <= params.keys():
                raise ConfigError(f"{key}.params", "every rule needs a method and datasets.")
            with blaming(key, TypeError, ImportError, AttributeError, prefix=f"{found['rule']}: "):
                inspect.signature(resolve(found["rule"])).bind(None, **params)
