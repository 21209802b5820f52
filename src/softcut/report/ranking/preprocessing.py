"""For each learner: does preprocessing help, which, and by how much?"""

from collections.abc import Iterable

from softcut.evaluation import gains
from softcut.evaluation.results import Row
from softcut.evaluation.standings import Standings
from softcut.report.tables import Column, Table


def by_learner(standings: Standings) -> Table | None:
    """Its title is the answer. The README takes it, so it must stand alone."""
    if not (found := gains.by_learner(standings)):
        return None
    scale = standings.scale
    where = "On this table" if standings.is_single else f"Over {len(standings.datasets)} datasets"
    title = f"{where}, the gain in {scale.title} is significant for {_helped(found)}."
    top = max(found, key=lambda learner: found[learner][0]["lead"])
    if (most := found[top][0]["lead"]) > 0:
        title += f" The largest is {scale.text(most, ' points')}, for {top}."
    if weak := gains.weakness(standings, max(found.values(), key=len)):
        title += f" {weak}"
    columns = [
        Column("learner", "Learner"),
        Column("plain", "Without it", scale.text),
        Column("best", "Best with"),
        Column("lead", "Gain" + " in points" * bool(scale.unit) + " (95% interval)"),
        Column("better", "Significantly better with"),
        Column("worse", "Significantly worse with"),
    ]
    note = (
        "The best of several is partly lucky. The tests allow for that, and the intervals do not."
    )
    if kappa := standings.by_kappa:
        helped = _helped(gains.by_learner(kappa))
        note += f" By Cohen's kappa, which discounts guessing, a gain is significant for {helped}."
    rows = [{"learner": learner} | _row(standings, tests) for learner, tests in found.items()]
    return Table(title, columns, rows, [note])


def _helped(found: dict[str, list[Row]]) -> str:
    helped = [learner for learner, tests in found.items() if any(map(gains.is_gain, tests))]
    return ", ".join(helped) or "no learner"


def _row(standings: Standings, tests: list[Row]) -> Row:
    def names(some: Iterable[Row]) -> str:
        return ", ".join(standings.preprocessing(test["method"]) for test in some) or "–"

    best, text = tests[0], standings.scale.text
    lead = text(best["lead"], "")
    if best["low"] <= best["high"]:
        lead += f" ({text(best['low'], '')} to {text(best['high'], '')})"
    if best["count"] < len(standings.scores):
        lead += f" on {best['count']} datasets"
    return {
        "plain": standings.all_scores[best["rival"]].mean(),
        "best": names([best]),
        "lead": lead,
        "better": names(filter(gains.is_gain, tests)),
        "worse": names(filter(gains.is_loss, tests)),
    }
