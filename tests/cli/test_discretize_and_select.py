import io
from pathlib import Path

import pandas as pd
import pytest

from softcut import Partition

DISCRETIZE, SELECT = (f"{name} plants.csv --target species" for name in ("discretize", "select"))


def test_discretize_writes_the_table_and_the_partition(softcut, plants):
    status, out, err = softcut(DISCRETIZE)
    table, given = pd.read_csv("plants.discretized.csv"), pd.read_csv(plants)
    assert status == 0
    assert table["length"].tolist() == [0] * 20 + [1] * 20
    assert table[["id", "species"]].equals(given[["id", "species"]])
    assert "29.25" in out
    assert "Left out 'id'" in err
    assert "--numeric or --nominal option" in err


def test_a_saved_partition_applies_to_new_rows_in_another_form(softcut):
    softcut(DISCRETIZE)
    Path("new.csv").write_text("Town;noise;Length\nEly;1;29,25\nAyr;1;999\nEly;1;?\n")
    status, out, err = softcut("discretize new.csv --partition plants.partition.json --output -")
    assert (status, out) == (0, "Town,noise,Length\n0,0,0\n,0,1\n0,0,\n")
    assert "no such category: 'Ayr'" in err
    Path("new.csv").write_text("town,noise\nEly,1\n")
    assert "needs 'length'" in softcut("discretize new.csv --partition plants.partition.json").err


def test_a_new_row_that_is_respelt_says_so(softcut):
    softcut(DISCRETIZE)
    Path("new.csv").write_text("town,noise,length\nELY,1,2\nEly,1,2\n")
    _, out, err = softcut("discretize new.csv --partition plants.partition.json --output -")
    assert (out.count("\n0,0,0"), "Read 'ELY' as 'Ely' in 'town'." in err) == (2, True)


def test_a_partition_without_names_takes_the_columns_by_position(softcut):
    Partition.from_cuts([[3.0], [1.0]]).save("bare.json")
    apply = "discretize plants.csv --partition bare.json --target species --output -"
    assert "but the file has 4" in softcut(apply).err
    assert softcut(apply, "--drop", "id,town").out.splitlines()[4] == "4,1,1,東京,oak"


def test_a_fuzzy_method_gives_memberships_without_a_target(softcut):
    out = softcut("discretize plants.csv --method fcm --param n_sets=4 --output -").out
    memberships = pd.read_csv(io.StringIO(out)).filter(like="length")
    assert memberships.shape == (40, 4)
    assert memberships.sum(axis=1).tolist() == pytest.approx([1] * 40)


def test_rows_without_a_target_are_transformed_too(softcut, plants):
    plants.write_text(plants.read_text("utf-8") + "41,50,1,Ely,\n", "utf-8")
    assert softcut(DISCRETIZE, "--output", "-").out.endswith("\n41,1,0,0,\n")


def test_optimal_bins_and_woe_apply_again_from_the_saved_partition(softcut):
    rows = [f"{'abcd'[i % 4]},{i % 5 or ''},{'yes' if i % 2 else 'no'}\n" for i in range(80)]
    Path("loans.csv").write_text("".join(["town,debts,bad\n", *rows]))
    learn = "discretize loans.csv --target bad --method optimal --param monotone=auto --encode woe"
    _, out, err = softcut(learn)
    assert "favours the class 'yes'" in err
    assert out.split()[:5] == ["column", "sets", "missing", "iv", "cuts"]
    table = pd.read_csv("loans.discretized.csv")
    assert (table["town"] > 0).equals(table["bad"] == "yes")
    apply = "discretize loans.csv --partition loans.partition.json --output - --encode"
    assert pd.read_csv(io.StringIO(softcut(apply, "woe").out)).equals(table)
    names = pd.read_csv(io.StringIO(softcut(apply, "onehot").out)).columns.tolist()
    assert names == ["town_a_or_c", "town_b_or_d", "debts_known", "debts_missing", "bad"]


def test_optimal_bins_for_a_quantity_and_equal_widths_for_none(softcut):
    for options in "--target length --method optimal --regression", "--method equalwidth":
        assert softcut(f"discretize plants.csv {options} --force").status == 0
    again = softcut("discretize plants.csv --partition plants.partition.json --encode woe --force")
    assert "no weight of evidence" in again.err


def test_select_prints_the_columns_and_the_trace(softcut):
    status, out, _ = softcut(SELECT, "--output", "chosen.xlsx")
    assert status == 0
    assert out.startswith("Chose 1 of 3 columns:\n  length\n\nlevel")
    assert pd.read_excel("chosen.xlsx").columns.tolist() == ["id", "length", "species"]


def test_select_stops_at_max_features(softcut):
    out = softcut(SELECT, "--max-features", "2", "--param", "min_features=2").out
    assert out.startswith("Chose 2 of 3 columns:\n  length\n")
    assert "because max_features is reached" in softcut(SELECT, "--max-features", "1").out
    assert "--max-features: give a whole number from 1" in softcut(SELECT, "--max-features", 0).err


@pytest.mark.parametrize("command", [DISCRETIZE, SELECT])
class TestBoth:
    @pytest.mark.parametrize("output", ["plants.csv", "./plants.csv", "soft.csv", "hard.csv"])
    def test_never_overwrites_its_input(self, softcut, plants, command, output):
        before = plants.read_bytes()
        Path("soft.csv").symlink_to(plants)
        Path("hard.csv").hardlink_to(plants)
        assert "is an input" in softcut(command, "--force", "--output", output).err
        assert plants.read_bytes() == before

    def test_replaces_another_file_only_by_force(self, softcut, command):
        Path("out.csv").write_text("mine")
        assert "add --force" in softcut(command, "--output", "out.csv").err
        assert Path("out.csv").read_text() == "mine"
        assert softcut(command, "--output", "out.csv", "--force").status == 0

    def test_names_a_column_that_it_cannot_copy(self, softcut, plants, command):
        pd.read_csv(plants).assign(tags=[[1, 2]] * 40).to_parquet("plants.parquet")
        status, _, err = softcut(command.replace(".csv", ".parquet"), "--output", "out.csv")
        assert (status, "Warning: Did not copy 'tags'" in err) == (0, True)

    def test_names_stay_text(self, softcut, plants, command):
        text = plants.read_text("utf-8").replace("length", "=高\x1b[2J $x").replace("oak", "=1+1")
        plants.write_text(text, "utf-8")
        _, out, err = softcut(command, "--output", "out.csv")
        assert "=高\\x1b[2J $x" in out
        assert "\x1b" not in out + err
        table = pd.read_csv("out.csv")
        assert (table.columns[1], table["species"][0]) == ("'=高\x1b[2J $x", "'=1+1")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("discretize absent.csv --target species", "no file 'absent.csv'"),
        ("discretize . --target species", "is a folder"),
        ("discretize plants.csv", "The columns are 'id', 'length'"),
        ("discretize plants.csv --target speceis", "Did you mean 'species'"),
        ("discretize plants.csv --target length", "looks continuous"),
        ("discretize plants.csv --partition plants.csv", "a file that softcut wrote"),
        (f"{DISCRETIZE} --method fcm --encode woe", "learns from classes"),
        ("discretize plants.csv --target length --regression", "add --method optimal"),
        (f"{DISCRETIZE} --method mdpl", "Did you mean 'mdlp'"),
        (f"{DISCRETIZE} --method fcm --param n_set=3", "Did you mean 'n_sets'"),
        (f"{DISCRETIZE} --method fcm --param n_sets=many", "n_sets"),
        (f"{DISCRETIZE} --output absent/out.csv", "no folder"),
        (f"{DISCRETIZE} --output out.doc", "ends in .csv"),
        (f"{DISCRETIZE} --save-partition plants.csv --force", "is an input"),
        (f"{DISCRETIZE} --colour", "unrecognized arguments: --colour"),
        ("select plants.csv --target length", "--regression option"),
        (f"{SELECT} --regression", "holds words"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(softcut, plants, line, cause):
    status, out, err = softcut(line)
    assert status in (1, 2)
    assert cause in err.partition("Error: ")[2]
    assert (out, list(Path().iterdir())) == ("", [plants])


@pytest.mark.parametrize("command", ["", "reproduce", "compare", "discretize", "select"])
def test_help(softcut, command):
    status, out, _ = softcut(command, "--help")
    assert status == 0
    assert "examples" in out


def test_the_report_shows_exact_cuts_and_missing_values(softcut):
    rows = [f"{1700000000000 + i % 4 * 100},{'abcd'[i % 4]}\n" for i in range(80)]
    Path("times.csv").write_text("".join(["amount,kind\n", *rows, ",a\n" * 7]))
    report = softcut("discretize times.csv --target kind").out.splitlines()
    assert report[0].split() == ["column", "sets", "missing", "cuts"]
    assert " ".join(report[1].split()) == "amount 4 7 1700000000050, 1700000000150, 1700000000250"
