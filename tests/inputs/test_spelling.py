"""Slips in a category, against a saved partition."""

import numpy as np
import pytest

from softcut import Partition
from softcut.tabular import Options, RawTable, type_like
from softcut.tabular.cells import RawColumn

KNOWN = ["New York", "São Paulo", ">50K", "A+", "12", "AABB", "AaBb"]
SAVED = Partition.from_json(Partition([None], categories=[KNOWN]).to_json())


def read_from_a_file(cells, categories=KNOWN):
    """Each cell's category, or None if it matches none."""
    raw = RawTable([RawColumn("x", cells)], range(len(cells)), "line", [], frozenset())
    found = type_like(raw, {"x": categories}, Options()).X["x"]
    return [cell if cell in categories else None for cell in found]


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        *((slip, "New York") for slip in ["NEW YORK", " New York", "New  York", "new_york"]),
        *(
            (slip, "New York")
            for slip in ["New\xa0York", "NewYork", "'New York'", "\ufeffNew York"]
        ),
        ("Sao Paulo", "São Paulo"),
        (">50K.", ">50K"),
        ("AaBb ", "AaBb"),
    ],
)
def test_a_slip_names_both_spellings(slip, meant):
    with pytest.raises(ValueError, match="is spelt") as error:
        SAVED.codes([[slip]])
    assert repr(slip) in str(error.value)
    assert repr(meant) in str(error.value)
    assert read_from_a_file([slip]) == [meant]


def test_a_new_category_is_missing_and_known_ones_stay_apart():
    new = ["York", "<50K", "A-", "A", "1-2", "1 2", "1.2", "-12", "aabb"]
    codes = SAVED.codes([[value] for value in KNOWN + new])[:, 0]
    np.testing.assert_array_equal(codes, [*range(len(KNOWN)), *[np.nan] * len(new)])
    assert read_from_a_file(KNOWN + new) == KNOWN + [None] * len(new)


def test_a_file_may_write_a_number_in_another_way_but_not_a_symbol():
    assert read_from_a_file(["12,0", "mg", "Mg.", "NA"], [12, "Mg", "Na"]) == [12, None, "Mg", None]
