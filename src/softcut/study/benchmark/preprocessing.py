"""For each learner: does preprocessing help, which, and by how much?"""

from softcut.study.benchmark import gains
from softcut.study.benchmark.answer import Pairs, lead
from softcut.study.benchmark.standings import Standings
from softcut.study.report.advice import literal
from softcut.study.results import Row
from softcut.tabular import listed


def overview(standings: Standings) -> Pairs:
    """Nothing unless there are enough datasets for every learner's tests to show a gain."""
    found = gains.by_learner(standings)
    most = max(found.values(), key=len, default=[])
    if standings.is_single or not found or gains.weakness(standings, most):
        return []
    helped = [learner for learner, tests in found.items() if any(map(gains.is_gain, tests))]
    others = [learner for learner in found if learner not in helped]
    text = f"Over {len(standings.datasets)} datasets, "
    if helped:
        text += f"it significantly improves the {standings.scale.title} of {_all(helped)}."
        text += f" No gain is significant for {_all(others)}." * bool(others)
    else:
        text += f"no gain in {standings.scale.title} is significant, for any learner."
    return [("Does preprocessing help?", literal(text))]


def for_each_learner(standings: Standings) -> Pairs:
    """The README takes these, so each must stand alone."""
    by_kappa = gains.by_learner(standings.by_kappa) if standings.by_kappa else {}
    pairs = []
    for learner, tests in gains.by_learner(standings).items():
        text = _verdict(standings, tests)
        if learner in by_kappa:
            text += _kappa_verdict(standings, tests, by_kappa[learner])
        pairs.append((f"Preprocessing for {learner}", text))
    return pairs


def _verdict(standings: Standings, tests: list[Row]) -> str:
    scale, plain = standings.scale, standings.all_scores[tests[0]["rival"]].dropna()
    text = f"Without it, {literal(scale.title)} is {scale.text(plain.mean())}"
    text += ". " if standings.is_single else f" over {len(plain)} datasets. "
    better = list(filter(gains.is_gain, tests))
    first = (better or tests)[0]

    def sized(test: Row) -> str:
        """Only the first says what its figures are."""
        size = lead(standings, test)
        size = size if test is first else size.replace(" points", "").replace("95% interval ", "")
        fewer = f" on {test['count']} datasets" * (test["count"] < len(plain))
        return f"{_names(standings, [test])}, by {size}{fewer}"

    if better:
        text += f"Significantly better: {'; '.join(map(sized, better))}."
    elif first["lead"] > 0:
        text += f"No gain is significant; the largest is from {sized(first)}."
    else:
        text += "None gains on average."
    if worse := list(filter(gains.is_loss, tests)):
        text += f" Significantly worse: {_names(standings, worse)}."
    return text


def _kappa_verdict(standings: Standings, tests: list[Row], by_kappa: list[Row]) -> str:
    better = list(filter(gains.is_gain, by_kappa))
    if not better:
        return " By kappa, no gain is significant."
    if {t["method"] for t in better} == {t["method"] for t in tests if gains.is_gain(t)}:
        return " By kappa, the same gains are significant."
    return f" By kappa, the significant gains are from {_names(standings, better)}."


def _names(standings: Standings, tests: list[Row]) -> str:
    return literal(_all([standings.preprocessing(test["method"]) for test in tests]))


def _all(names: list[str]) -> str:
    return listed(names, len(names), quote=False)
