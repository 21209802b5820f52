"""Which method to use when, read off the ranking."""

from softcut.study.benchmark.standings import Standings
from softcut.study.results import Results
from softcut.study.statistics import ALPHA

# What a user may be ready to pay for speed or simplicity, in points of accuracy.
_SLACK = 1


def which_method(results: Results) -> list[tuple[str, str]]:
    """Pairs of a need and an answer."""
    standings = Standings(results)
    table, labels = standings.figures, standings.labels
    if table.empty:
        return [("Any method", "None finished, so there is nothing to choose from.")]
    accuracy, best = table["accuracy"], table["accuracy"].idxmax()

    def named(method: str) -> str:
        return f"{labels[method]}, at {accuracy[method]:.1f}%"

    quick = table[accuracy >= accuracy[best] - _SLACK]["seconds"].idxmin()
    advice = [
        ("The highest accuracy", f"{named(best)}."),
        (
            f"The quickest fit within {_SLACK} point of that",
            f"{named(quick)}, in {table['seconds'][quick]:.2g} CPU seconds.",
        ),
    ]
    for family in standings.families:
        plain, tests = standings.plain(family), standings.against_plain(family)
        tests = [test for test in tests if len(standings.stages[test["method"]]) > 1]
        if plain is None or not tests:
            continue
        top = max(tests, key=lambda test: test["lead"])
        gain = "a significant" if top["p_holm"] < ALPHA else "no significant"
        verdict = f"which is {gain} gain on" if top["lead"] > 0 else "which is no better than"
        answer = f"{named(top['method'])}, {verdict} {accuracy[plain]:.1f}% without it."
        advice.append((f"Preprocessing for {family}", answer))

    cut = table.dropna(subset="cuts")
    if len(cut):
        few = cut[cut["accuracy"] >= cut["accuracy"].max() - 2 * _SLACK]["cuts"].idxmin()
        need = f"The fewest cuts within {2 * _SLACK} points of the best partition"
        advice.append((need, f"{named(few)}, with {table['cuts'][few]:.0f} cuts."))
    if selecting := [method for method in table.index if "selector" in standings.stages[method]]:
        lean = accuracy[selecting].idxmax()
        kept = f"{table['features'][lean]:.1f} of {table['features'].max():.0f} features"
        advice.append(("Fewer features", f"{named(lean)}, with {kept}."))
    return advice
