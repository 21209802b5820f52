import json

import numpy as np
import pandas as pd
import pytest
from reference import messy_partition, messy_table, trapezoid

from softcut import FuzzyNumber, Partition

INF = np.inf


def random_sets(rng):
    """Ordered cores whose feet reach anywhere, so that sets overlap and leave gaps."""
    cores = np.sort(rng.uniform(0, 10, 8)).reshape(4, 2)
    feet = rng.exponential(1, (4, 2)) * (rng.random((4, 2)) < 0.8)
    return np.column_stack([cores[:, 0] - feet[:, 0], cores, cores[:, 1] + feet[:, 1]])


@pytest.mark.parametrize("seed", range(10))
def test_memberships_are_the_trapezoids(seed):
    rng = np.random.default_rng(seed)
    sets = random_sets(rng)
    x = np.append(rng.uniform(-2, 12, 200), sets)
    expected = np.column_stack([trapezoid(x, corners) for corners in sets])
    np.testing.assert_allclose(Partition([sets]).memberships(x[:, None]), expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_an_imprecise_value_is_shared_by_overlap_area(seed):
    rng = np.random.default_rng(seed)
    sets, shape = random_sets(rng), np.sort(rng.uniform(0, 10, 4))
    x = np.linspace(0, 10, 200_001)
    low, high = shape[[0, 3]]
    for cell, corners in (
        (FuzzyNumber(*shape), shape),
        (pd.Interval(low, high), [low, low, high, high]),
    ):
        areas = np.array([np.minimum(trapezoid(x, corners), trapezoid(x, s)).sum() for s in sets])
        found = Partition([sets]).memberships([[cell]])[0]
        np.testing.assert_allclose(found, areas / areas.sum(), atol=1e-3)


def test_a_value_on_a_crisp_cut_belongs_to_the_lower_set():
    partition, X = Partition.from_cuts([[1, 2]]), [[1], [2], [np.nextafter(2, 3)]]
    np.testing.assert_array_equal(partition.memberships(X), np.eye(3))
    np.testing.assert_array_equal(partition.codes(X), [[0], [1], [2]])


def test_cuts_are_crossovers_or_the_middle_of_a_gap():
    partition = Partition([[(0, 1, 1, 4), (2, 3, 4, 5), (7, 8, 8, 9)]])
    np.testing.assert_allclose(partition.cuts[0], [2.5, 6])


def test_missing_values_and_unknown_categories_stay_missing():
    X = pd.DataFrame({"a": [np.nan], "b": [9], "c": [-5], "colour": ["pink"]})
    expected = [*[np.nan] * 5, 0, 1, 1, 0, 0, *[np.nan] * 3]
    np.testing.assert_array_equal(messy_partition().memberships(X), [expected])
    np.testing.assert_array_equal(messy_partition().codes(X), [[np.nan, 1, 0, np.nan]])


def test_select_keeps_names_sets_and_categories():
    X, _ = messy_table(0)
    chosen = messy_partition().select(["colour", "a"])
    expected = messy_partition().codes(X)[:, [3, 0]]
    np.testing.assert_array_equal(chosen.codes(X[["colour", "a"]]), expected)


@pytest.mark.parametrize("cuts", [[0.1, np.nextafter(0.1, 1), 5], [1.7e9 + 29.5], [1e-11, 2e-11]])
def test_close_cuts_keep_distinct_labels_and_survive_json(cuts):
    partition = Partition.from_cuts([cuts])
    labels = partition.labels(0)
    assert [float(label.split(", ")[1][:-1]) for label in labels[:-1]] == cuts
    assert Partition.from_json(partition.to_json()).cuts[0].tolist() == cuts


def test_a_saved_partition_loads_unchanged(tmp_path):
    partition = Partition(
        [random_sets(np.random.default_rng(0)), None, None, None],
        names=["größe $x$", "whole", "类", "flag"],
        categories=[None, None, [np.int64(1), 2.5, "3"], np.array([False, True])],
    )
    partition.save(tmp_path / "partition.json")
    assert Partition.load(tmp_path / "partition.json") == partition
    assert partition != partition.select([0, 1, 3, 2])


def test_format_version_1_opens():
    text = """{"format": "softcut.partition", "version": 1, "columns": [
        {"name": "x", "sets": [["-inf", "-inf", 1, 3], [1, 3, "inf", "inf"]]},
        {"name": "whole"}, {"name": "kind", "categories": ["a", "b"]}]}"""
    partition = Partition.from_json(text.encode("utf-8-sig"))
    np.testing.assert_array_equal(partition.memberships([[1.5, 0, "b"]]), [[0.75, 0.25, 1, 0, 1]])
    assert json.loads(partition.to_json()) == json.loads(text)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a partition"),
        ({"version": 4}, "format version 4"),
        ({"columns": [{"Sets": []}]}, "unknown key"),
        ({"columns": [{"sets": [[1, 2]]}]}, "four numbers"),
    ],
)
def test_bad_json_names_its_fault(change, message):
    with pytest.raises(ValueError, match=message):
        Partition.from_json(json.dumps(messy_partition().to_dict() | change))


@pytest.mark.parametrize(
    ("sets", "message"),
    [
        ([(0, 2, 1, 3)], "not ascending"),
        ([(0, np.nan, 1, 3)], "not ascending"),
        ([(-INF, 0, 1, 2)], "endless slope"),
        ([(4, 5, 6, 7), (0, 1, 2, 3)], "out of order"),
    ],
)
def test_invalid_sets_are_refused(sets, message):
    with pytest.raises(ValueError, match=message):
        Partition([sets])


def test_invalid_cuts_are_refused():
    with pytest.raises(ValueError, match="ascending"):
        Partition.from_cuts([[2, 1]])
    with pytest.raises(ValueError, match="overlap"):
        Partition.from_cuts([[1, 2]], half_widths=[[0.6, 0.6]])


def test_the_plot_has_a_panel_for_each_divided_column_and_a_line_for_each_set():
    names = [r"$\bad{$", "whole", "b"]
    figure = Partition.from_cuts([[1, 2], [], [0]], names=names).plot()
    figure.canvas.draw()
    assert [(ax.get_title(), len(ax.lines)) for ax in figure.axes] == [(names[0], 3), ("b", 2)]
