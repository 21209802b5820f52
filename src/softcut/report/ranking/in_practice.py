"""What the winner does on one dataset, in rows and in the target's own unit."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from softcut.evaluation import gains
from softcut.evaluation.predictions import PROBABILITY, read_predictions
from softcut.evaluation.results import Results
from softcut.evaluation.standings import Standings
from softcut.report.figures import BLUE, GREY, blank_figure, new_figure
from softcut.report.tables import Column, Table, whole
from softcut.tabular import quoted

_RANGE = [0.05, 0.95]
_MOST_BINS, _ROWS_IN_A_BIN, _MOST_POINTS, _MOST_CLASSES = 10, 30, 2000, 30


def _tested(standings: Standings, method: str = "") -> pd.DataFrame:
    """The test rows of the winner or of `method`. A row's `weight` sums to 1 over the repeats."""
    if not (standings.is_single and gains.has_winner(standings)):
        return pd.DataFrame()
    file = standings.results.folder.file("predictions", standings.datasets[0])
    for name, stored in read_predictions(file) if file.exists() else ():
        if name == (method or standings.candidates[0]):
            rows = stored[(stored["part"] == "test") & (stored["variant"] == "")]
            return rows.assign(weight=1 / rows.groupby("row")["row"].transform("size"))
    return pd.DataFrame()


def _counts(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each true class, the rarest first, and a column for each predicted one."""
    named = rows.astype({"actual": str, "predicted": str})
    counts = named.groupby(["actual", "predicted"])["weight"].sum().unstack(fill_value=0)
    order = counts.sum(axis=1).round().sort_values(kind="stable").index
    return counts.reindex(order, columns=order.union(counts.columns, sort=False), fill_value=0)


def outcome(standings: Standings) -> str:
    """Empty without a winner on one dataset."""
    if (rows := _tested(standings)).empty:
        return ""
    if standings.is_regression:
        errors = rows["actual"] - rows["predicted"]
        low, high, typical = (
            f"{float(f'{value:.3g}'):,.15g}"
            for value in (*errors.quantile(_RANGE), errors.abs().median())
        )
        return (
            f"Half of its predictions are off by at most {typical}. For nine rows in ten, the true "
            f"value minus the prediction lies between {low} and {high}."
        )
    counts = _counts(rows)
    sizes, right = counts.sum(axis=1), pd.Series(np.diag(counts), counts.index)
    if len(counts) == 2:
        rare, usual = counts.index
        text = (
            f"Of {sizes[rare]:,.0f} rows of {quoted(rare)} it catches about {right[rare]:,.0f}, "
            f"and it wrongly flags about {counts[rare][usual]:,.0f} of the {sizes[usual]:,.0f} "
            f"rows of {quoted(usual)}."
        )
        if flagged := counts[rare].sum():
            text += f" So {right[rare] / flagged:.0%} of the rows that it flags are {quoted(rare)}."
        return text
    text = f"It gets about {right.sum():,.0f} of {sizes.sum():,.0f} rows right."
    if (found := right / sizes).min() < 1:
        hard = found.idxmin()
        text += (
            f" The hardest class is {quoted(hard)}: it finds about {right[hard]:,.0f} of its "
            f"{sizes[hard]:,.0f} rows, and most often takes the others for "
            f"{quoted(counts.loc[hard].drop(hard).idxmax())}."
        )
    return text


def confusion(results: Results) -> Table:
    standings, title = Standings(results), "What the winner predicts for each class"
    columns = [Column("actual", "True class"), Column("rows", "Rows", whole)]
    if standings.is_regression or (rows := _tested(standings)).empty:
        return Table(title, columns, [], ["It needs a winner on one table of classes."])
    counts = _counts(rows)
    columns += [Column(f"as:{name}", f"Predicted {name}", whole) for name in counts]
    cells = [
        {"actual": name, "rows": row.sum(), "bold": [f"as:{name}"], **row.add_prefix("as:")}
        for name, row in counts.iterrows()
    ]
    note = (
        f"{standings.labels[standings.candidates[0]]}, on test rows. The right answers are bold. "
        "A row that was tested several times counts once in all, so the counts are rounded."
    )
    return Table(title, columns, cells, [note], on_page=len(counts) <= _MOST_CLASSES)


def errors(results: Results) -> Figure:
    """The residuals of a quantity, or the calibration of probabilities."""
    standings = Standings(results)
    if (rows := _tested(standings)).empty:
        return blank_figure("The winner's errors", ["It needs a winner on one table."])
    return _residuals(standings, rows) if standings.is_regression else _calibration(standings)


def _residuals(standings: Standings, rows: pd.DataFrame) -> Figure:
    rows = rows.assign(error=rows["actual"] - rows["predicted"])
    once = rows.drop_duplicates("row")
    drawn = once.sample(min(len(once), _MOST_POINTS), random_state=0)
    note = (
        f"{standings.labels[standings.candidates[0]]}, on {len(drawn):,} test rows. Nine errors in "
        "ten lie between the dotted lines. A bend or a funnel means that this range is too narrow "
        "for some predictions, and too wide for others."
    )
    figure, body = new_figure("The winner's residuals", 3, [note])
    axes = body.subplots()
    axes.scatter(drawn["predicted"], drawn["error"], 7, BLUE, alpha=0.5, lw=0)
    for level, style in zip([0, *rows["error"].quantile(_RANGE)], "-::", strict=True):
        axes.axhline(level, color=GREY, linestyle=style, lw=0.9)
    axes.set(xlabel="Prediction", ylabel="True value minus prediction")
    return figure


def _calibration(standings: Standings) -> Figure:
    title, winner = "Can the probabilities be trusted?", standings.candidates[0]
    able = (m for m in standings.candidates if np.isfinite(standings.means(m, "test_brier")[0]))
    if (method := next(able, None)) is None:
        return blank_figure(title, ["No method gives probabilities."])
    rows = _tested(standings, method)
    shares = rows.filter(regex=f"^{PROBABILITY}").rename(columns=lambda c: c[len(PROBABILITY) :])
    if shares.shape[1] == 2:
        event = _counts(rows).index[0]
        said, came, name = shares[event], rows["actual"] == event, quoted(event)
    else:
        said, came = shares.max(axis=1), shares.idxmax(axis=1) == rows["actual"].astype(str)
        name = "the likeliest class"
    count = int(np.clip(rows["row"].nunique() // _ROWS_IN_A_BIN, 2, _MOST_BINS))
    bins = pd.DataFrame({"said": said, "came": came}).groupby(np.ceil(said.rank(pct=True) * count))
    note = f"{standings.labels[method]}, on test rows"
    note += ", since the winner gives no probabilities" * (method != winner)
    note += (
        f". Each mark stands for about 1 in {count} of the rows, in the order of their "
        "probability. On the dotted line, a probability comes true as often as it says; with few "
        "rows, the marks stray from it by chance."
    )
    figure, body = new_figure(title, 3, [note])
    axes, means = body.subplots(), 100 * bins.mean()
    axes.axline((means["said"].min(),) * 2, slope=1, color=GREY, linestyle=":", lw=0.9)
    axes.plot(means["said"], means["came"], "o-", color=BLUE, ms=4, lw=0.9)
    axes.set(xlabel=f"Predicted probability of {name} (%)", ylabel="How often it came true (%)")
    axes.grid()
    return figure
