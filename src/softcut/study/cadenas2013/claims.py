"""The rule for what the paper says of its curves of accuracy over δ and β."""

from math import inf

from softcut.study.claims.finding import Finding, Outcome, all_of, estimate, paired
from softcut.study.results import Results


def curve_change(
    results: Results,
    *,
    method: str,
    rivals: list[str],
    datasets: list[str],
    above: float,
    below: float = inf,
) -> Outcome:
    """How far mean accuracy moves from each earlier point of the curves to the point `method`.

    The paper drew its curves on these very rows, so the rows' luck is no part of the doubt.
    """

    def find(rival: str) -> Finding:
        both = {name: paired(results, name, method, rival, "test_accuracy") for name in datasets}
        changes = {name: 100 * (later - earlier) for name, (later, earlier) in both.items()}
        return Finding(estimate(results, changes, same_rows=True), "points", above, below)

    return all_of({rival: find(rival) for rival in rivals})
