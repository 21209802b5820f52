"""Series, give-away columns and identifiers are found by their values, and not in honest tables."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine

from softcut.tabular import FileProblem, frame_to_split

N = 400
ROWS = np.arange(N)
DAYS = pd.date_range("2020-01-01", periods=N)


def noise(seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(N, 6)), columns=list("abcdey"))


def with_classes(frame):
    return frame.assign(y=np.where(frame["y"] > frame["y"].median(), "up", "down"))


WALKS = with_classes(noise().cumsum())
SERIES = {
    "walks": WALKS,
    "a quantity": noise().cumsum(),
    "with a drift": (noise() + 0.3).cumsum(),
    "with errors of measurement": with_classes(noise().cumsum() + 2 * noise(1)),
    "one walk among noise": noise(1).assign(a=WALKS["a"], y=WALKS["y"]),
    "beside a sorted column": WALKS.assign(week=ROWS // 7),
    "beside dates that cannot be read": WALKS.assign(on=[f"{1 + r % 28} mars 2024" for r in ROWS]),
    "unnamed subjects": with_classes(noise().iloc[ROWS // 4] + 0.2 * noise(1).to_numpy()),
}


@pytest.mark.parametrize("name", SERIES)
def test_alike_neighbours_are_tested_on_later_rows(name):
    table = frame_to_split(SERIES[name], "y")
    assert table.times.tolist() == ROWS.tolist()
    assert "since neighbouring rows are alike" in table.reasons[0]
    assert frame_to_split(SERIES[name], "y", times="none").times is None


@pytest.mark.parametrize("key", ["a", "y"])
@pytest.mark.parametrize("day", [DAYS, DAYS.strftime("%d/%m/%Y"), ROWS])
def test_a_series_that_was_sorted_by_another_column_is_put_back_in_order(day, key):
    frame = WALKS.assign(day=day).sort_values(key, kind="stable")
    table = frame_to_split(frame, "y")
    assert (table.time_column, table.times.tolist()) == ("day", frame.index.tolist())


def test_a_series_in_order_of_class_has_no_safe_split():
    with pytest.raises(FileProblem, match=r"in order of class.*`times` argument"):
        frame_to_split(WALKS.sort_values("y", kind="stable"), "y")


def test_a_series_is_harmless_unless_both_inputs_and_target_follow_it():
    independent = with_classes(noise(1))
    for frame in WALKS.assign(y=independent["y"]), independent.assign(y=WALKS["y"]):
        assert frame_to_split(frame, "y").times is None


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_an_easy_table_runs_as_it_is_however_it_is_sorted(load):
    frame = load(as_frame=True).frame
    first, *others = frame.columns
    for keys in [[], ["target", first], [first], *([name] for name in others)]:
        table = frame_to_split(frame.sort_values(keys) if keys else frame, "target")
        assert (table.times, table.warnings) == (None, [])


def test_sorted_categories_and_a_full_design_are_no_series():
    products = with_classes(noise().iloc[ROWS // 8] + noise(1).to_numpy())
    design = pd.DataFrame(product(range(5), repeat=4), columns=list("abcd"))
    for frame in (
        products.assign(kind=[f"kind {row // 8}" for row in ROWS]),
        design.assign(y=design.eval("a * b > c * d")),
    ):
        assert frame_to_split(frame, "y").times is None


def named(X, y):
    return [warning.split("'")[1] for warning in frame_to_split(X, y, times="none").warnings]


def test_a_relabelling_of_the_classes_is_named():
    y, rows = ["bad"] * 40 + ["good"] * 960, np.arange(1000)
    columns = {
        "code": rows < 41,
        "reason": np.where(rows < 40, "late", None),
        "gaps": np.where(rows % 5, rows < 40, np.nan),
        "constant": 1.0,
        "strong": (rows < 55) * 1.0,
    }
    assert named(pd.DataFrame(columns), y) == ["code", "reason", "gaps"]


def test_a_column_that_defines_a_class_is_named():
    X, rng = noise().drop(columns="y"), np.random.default_rng(1)
    weight, others = rng.normal(3000, 600, N).round(-1), rng.choice(["full", "part"], N)
    hours = np.where(ROWS % 4, rng.integers(20, 60, N), 0)
    for rest in "other", others:
        for name, values, is_class in [
            ("weight", weight, weight < 2500),
            ("weight", weight, (weight > 2800) & (weight < 3200)),
            ("hours", hours, hours == 0),
            ("hours", np.where(hours, hours, np.nan), hours == 0),
            ("job", np.where(hours, np.char.add("job ", (hours % 7).astype(str)), "-"), hours == 0),
        ]:
            (warning,) = frame_to_split(
                X.assign(**{name: values}), np.where(is_class, "it", rest)
            ).warnings
            assert warning.startswith(f"Column {name!r} gives the class 'it' away")
    assert named(X.assign(weight=weight + rng.normal(0, 200, N)), weight < 2500) == []


def test_a_quantity_on_another_scale_or_in_bands_is_named():
    y, other = noise()["y"], noise()["a"]
    columns = {"inverse": np.exp(-y).round(2), "band": pd.qcut(y, 4), "strong": y + 0.3 * other}
    assert named(pd.DataFrame(columns), y) == ["inverse", "band"]


@pytest.mark.parametrize(("name", "most"), [("n", 1_100), ("n", 4_000), ("pid", 9_000_000)])
def test_whole_numbers_that_never_repeat_are_asked_about(name, most):
    rng, frame = np.random.default_rng(0), with_classes(noise())
    with pytest.raises(FileProblem, match=f"'{name}' may be an identifier"):
        frame_to_split(frame.assign(**{name: rng.choice(most, N, replace=False)}), "y")
    assert "n" in frame_to_split(frame.assign(n=rng.choice(most, N)), "y").X


def test_one_stop_asks_every_question():
    countries = np.resize(["NA", "USA", "DE", "FR"], N)
    columns = {
        "home": countries,
        "work": countries[::-1],
        "ticket": [f"PC {row}" if row % 3 == 0 else str(17_000 + row) for row in ROWS],
        "n": ROWS,
    }
    frame = with_classes(noise()).assign(**columns, t="May")
    with pytest.raises(FileProblem) as stop:
        frame_to_split(frame, "y", times="t")
    questions = str(stop.value).splitlines()
    assert [question.split("'")[1] for question in questions] == [*columns, "t"]
    assert "`drop`" in questions[2]
    answers = {"nominal": ["home", "work"], "drop": ["ticket", "n"], "times": "none"}
    assert frame_to_split(frame, "y", **answers).X.shape == (N, 8)
