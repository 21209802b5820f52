"""Which method to use when: the answer, and what other needs would cost."""

import pandas as pd

from softcut.evaluation import gains
from softcut.evaluation.comparison import Comparison
from softcut.evaluation.results import Results
from softcut.evaluation.standings import BASELINE, Standings
from softcut.report.markup import literal
from softcut.report.ranking import preprocessing
from softcut.report.ranking.answer import Pairs, answer, lead, named
from softcut.report.tables import Table

# The share of its score that a user may be ready to give up for speed or simplicity.
_SLACK = 0.01


def which_method(results: Results, *, command: str = "") -> list[tuple[str, str | Table]]:
    standings = Standings(results)
    pairs: list[tuple[str, str | Table]] = [*answer(standings, command)]
    if not gains.has_winner(standings):
        return pairs
    if table := preprocessing.by_learner(standings):
        # It comes first if there are enough datasets for every learner's tests to show a gain.
        is_first = not standings.is_single and not any(
            gains.weakness(standings, [test])
            for each in gains.by_learner(standings).values()
            for test in each
        )
        at = sum(label.startswith("Warning") for label, _ in pairs) if is_first else len(pairs)
        pairs.insert(at, ("Does preprocessing help?", table))
    return [*pairs, *_readable(standings), *_economies(standings)]


def _readable(standings: Standings) -> Pairs:
    models = {method: standings.trials[method]["model"] for method in standings.candidates}
    if (best := next((m for m, model in models.items() if model.get("readable")), None)) is None:
        return []
    tests = {test["rival"]: test for test in gains.of_winner(standings)}
    text = f"{named(standings, best)} (`{literal(best)}`). "
    if best in tests:
        verdict = "significant" if gains.is_gain(tests[best]) else "not significant"
        text += (
            f"Against the winner it gives up {lead(standings, tests[best])}, which is {verdict}."
        )
    else:
        text += "It is the winner, so it gives up nothing."
    if BASELINE in standings.methods and best not in _useful(standings).index:
        return [("The best readable model", f"{text} It does not beat the baseline.")]
    if not standings.is_single:
        return [("The best readable model", text)]
    text += " Below it is fitted on all rows, for show; its score comes from the splits."
    if standings.metric.balance and not standings.is_regression:
        root = "" if standings.metric.balance == 1 else "the root of "
        text += f" To choose a class, divide each probability by {root}that class's share of rows."
    return [("The best readable model", text), ("In full", _fitted_text(standings, best))]


def _fitted_text(standings: Standings, method: str) -> str:
    folder = standings.results.folder
    found = Comparison(folder.root, standings.datasets[0], folder.study)
    try:
        last = found.estimator(method).fit(found.X, found.y)[-1]
        step = last.best_estimator_[-1] if hasattr(last, "best_estimator_") else last
        return f"{step.estimator_.to_text().rstrip()}\n"
    except Exception as error:  # a user's model may fail in any way, and must not cost the page
        return literal(f"It could not be shown. {type(error).__name__}: {error}")


def _useful(standings: Standings) -> pd.DataFrame:
    """The figures of the methods that beat the baseline, as far as a test can tell."""
    tests = gains.over_baseline(standings)
    failing = [
        test["method"]
        for test in tests
        if not (gains.is_gain(test) if standings.is_single else test["lead"] > 0)
    ]
    return standings.figures.loc[standings.candidates].drop(failing)


def _economies(standings: Standings) -> Pairs:
    table, pairs = _useful(standings), []
    typical = "" if standings.is_single else " (median over the datasets)"
    table["merit"] = standings.metric.sign * table["score"]

    def cheapest(among: pd.DataFrame, cost: str, slack: float) -> str:
        top = among["merit"].iloc[0]
        return among[among["merit"] >= top - slack * abs(top)][cost].idxmin()

    if standings.candidates[0] in table.index and len(table) > 1:
        quick = cheapest(table, "seconds", _SLACK)
        text = f"{named(standings, quick)}, in {table['seconds'][quick]:.2g} CPU seconds{typical}."
        pairs.append((f"The quickest fit within {_SLACK:.0%} of the winner", text))
    if len(cut := table.dropna(subset="cuts")):
        few = cheapest(cut, "cuts", 2 * _SLACK)
        text = f"{named(standings, few)}, with {cut['cuts'][few]:.1f} cuts{typical}."
        pairs.append((f"The fewest cuts within {2 * _SLACK:.0%} of the best partition", text))
    width = standings.figures["features"].max()
    if len(lean := table[table["features"] < width]):
        kept = f"{lean['features'].iloc[0]:.1f} of {width:.0f} features{typical}"
        pairs.append(("Fewer features", f"{named(standings, lean.index[0])}, with {kept}."))
    return pairs
