"""Every command reads a file by the same rules, and a saved partition remembers its units."""

import json
from pathlib import Path

import pandas as pd
import pytest

from softcut import Partition
from softcut.evaluation.files import RunError
from softcut.study.config.datasets import OwnDataset
from softcut.study.data.own import write_own_table

APPLY = "discretize new.csv --partition old.partition.json --output -"
KEEL = (
    "@relation r\n@attribute x real\n@attribute leak real\n@attribute kind {a, b}\n"
    "@inputs x\n@outputs kind\n@data\n"
) + "".join(f"{i * 1.5}, {i // 10}, {'ab'[i // 10]}\n" for i in range(20))


def learn(softcut, form):
    rows = (f"{form.format(50 + 2 * i)},{'ab'[i // 10]}\n" for i in range(20))
    Path("old.csv").write_text("w,kind\n" + "".join(rows), "utf-8")
    assert softcut("discretize old.csv --target kind").status == 0


@pytest.mark.parametrize(
    ("learned", "given"),
    [
        ("{} kg", "120 lb"),
        ("{}%", "0.95"),
        ("{}", "95%"),
        ("${}", "€95"),
        ("{} mg", "95 Mg"),
        ("{} m", "95 ms"),
        ("{}", "2024-01-31"),
    ],
)
def test_a_partition_stops_on_another_unit(softcut, learned, given):
    learn(softcut, learned)
    Path("new.csv").write_text(f"w\n{given}\n", "utf-8")
    status, out, err = softcut(APPLY)
    assert (status, out) == (1, "")
    assert "Column 'w' has numbers" in err
    assert "from line 2" in err
    assert "--same-unit" in err
    assert softcut(APPLY, "--same-unit", "w").status == 0


@pytest.mark.parametrize(
    ("given", "codes"),
    [("60kg\n80 kg", "0\n1"), ("60,5 kg\n80,5 kg", "0\n1"), ("0", "0"), ("?", '""')],
)
def test_a_partition_applies_to_its_own_unit(softcut, given, codes):
    learn(softcut, "{} kg")
    Path("new.csv").write_text(f"w\n{given}\n")
    assert softcut(APPLY)[:2] == (0, f"w\n{codes}\n")


def test_a_grade_is_not_a_negative_number_for_a_partition(softcut):
    learn(softcut, "{}")
    Path("new.csv").write_text("w\n80\n80-\n")
    assert "'80-' on line 3" in softcut(APPLY).err
    assert softcut(APPLY, "--numeric", "w").out == "w\n1\n0\n"


def test_a_row_of_units_counts_as_the_unit(softcut):
    learn(softcut, "{} kg")
    Path("new.csv").write_text("w,t\n(lb),\n120,u\n130,v\n")
    assert "in 'lb'" in softcut(APPLY).err


def test_the_library_keeps_the_units_of_a_saved_partition(softcut):
    learn(softcut, "{} kg")
    partition = Partition.load("old.partition.json")
    assert partition.units == partition.select(["w"]).units == ("kg",)
    assert partition.to_dict() == json.loads(Path("old.partition.json").read_bytes())


def test_a_partition_without_recorded_units_applies_whole(softcut):
    Path("old.partition.json").write_text("""{"format": "softcut.partition", "version": 1,
      "columns": [{"name": "w", "sets": [["-inf", "-inf", 69.0, 69.0], [69.0, 69.0, "inf", "inf"]]},
                  {"name": "grade", "categories": ["1", "2.5"]}, {"name": "uncut"}]}""")
    Path("new.csv").write_text("w,grade,uncut\n60 kg,2.50,3\n80 kg,1.0,4\n")
    assert softcut(APPLY)[:2] == (0, "w,grade,uncut\n0,1,0\n1,0,0\n")


def test_a_partition_keeps_spellings_apart(softcut):
    categories = [["250", "250.0", "V45"], ["A", "B"]]
    Partition([None, None], names=["c", "g"], categories=categories).save("old.partition.json")
    Path("new.csv").write_text("c,g\n250.0,A\n250.00,b\n250,B\n")
    assert softcut(APPLY).out == "c,g\n1,0\n,\n0,1\n"


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.parquet"])
def test_written_classes_keep_their_spellings(softcut, output):
    classes = ["250", "250.0", "1.10"] * 4
    Path("t.csv").write_text("x,y\n" + "".join(f"{i}.5,{c}\n" for i, c in enumerate(classes)))
    softcut(f"discretize t.csv --target y --nominal y --output {output}")
    out = softcut(f"discretize {output} --target y --method equalfrequency --output -").out
    assert [line.split(",")[1] for line in out.splitlines()[1:]] == classes


@pytest.mark.parametrize("command", ["discretize", "discretize --method fcm", "select", "compare"])
class TestEachCommand:
    def test_takes_the_roles_from_keel(self, softcut, planned, command):
        Path("t.dat").write_text(KEEL)
        status, _, err = softcut(f"{command} t.dat")
        assert status == 0
        assert "Read 1 column as numeric: 'x'." in err

    def test_names_a_flag_that_settles_a_doubt(self, softcut, planned, plants, command):
        plants.write_text(plants.read_text("utf-8") + "Mean,29.25,2,,\n", "utf-8")
        line = f"{command} plants.csv --target species"
        assert "set the --skip option to 42" in softcut(line).err
        assert softcut(line, "--skip", 42).status == 0


def test_compare_reads_by_its_options(compare):
    compare("plants.csv --target species --header 1 --skip 2-3 --keep 41 --quote none")
    assert len(pd.read_csv("plants.comparison/results/datasets/mine.csv")) == 38


def test_a_dataset_in_the_config_needs_a_target_unless_the_file_has_one():
    Path("t.dat").write_text(KEEL)
    write_own_table(Path("t.csv"), **OwnDataset(path="t.dat").reading)
    assert pd.read_csv("t.csv").columns.tolist() == ["x", "kind"]
    with pytest.raises(RunError, match="Name the column to predict with the `target` option"):
        write_own_table(Path("t.csv"), **OwnDataset(path="plants.csv", skip=2).reading)
