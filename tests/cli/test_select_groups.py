"""`softcut select` on rows that depend on each other."""

import numpy as np
import pandas as pd
import pytest

SELECT = "select table.csv --target y --param min_features=0"
PATIENT = np.arange(240) // 6


def write(X, y, **columns):
    frame = pd.DataFrame(X.round(5), columns=list("abcde")).assign(y=np.where(y, "yes", "no"))
    frame.assign(**columns).to_csv("table.csv", index=False)


def patients(spread=0.1, shift=0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 5))[PATIENT] + spread * rng.normal(size=(240, 5))
    y = rng.integers(2, size=40)[PATIENT]
    X[:, 2] += shift * y
    return X, y


@pytest.mark.parametrize(
    ("name", "flags"), [("patient_id", ""), ("subject", "--drop subject"), ("bed", "--group bed")]
)
def test_a_coin_toss_for_each_patient_chooses_nothing(softcut, name, flags):
    write(*patients(), **{name: PATIENT})
    _, out, err = softcut(f"{SELECT} {flags}")
    assert out.startswith("Chose 0 of 5 columns.")
    assert f"Kept rows with the same '{name}' together" in err
    assert softcut(f"{SELECT} --drop {name} --group none").out.startswith("Chose 5 of 5")


def test_a_real_signal_is_chosen_and_the_group_column_is_written(softcut):
    write(*patients(shift=3), bed=PATIENT)
    assert softcut(f"{SELECT} --group bed --output out.csv").out.startswith("Chose 1 of 5")
    assert pd.read_csv("out.csv").columns.tolist() == ["c", "y", "bed"]


def test_copies_are_not_signal(softcut):
    write(*patients(spread=0))
    _, out, err = softcut(SELECT)
    assert out.startswith("Chose 0 of 5")
    assert "Found 200 copies" in err


def test_random_walks_are_left_out_by_period(softcut):
    walks = np.random.default_rng(0).normal(size=(240, 6)).cumsum(axis=0)
    write(
        walks[:, :5], walks[:, 5] > np.median(walks[:, 5]), day=pd.date_range("2024", periods=240)
    )
    _, out, err = softcut(SELECT)
    assert out.startswith("Chose 0 of 5")
    assert "series in time by 'day'" in err
    assert softcut(f"{SELECT} --time none").out.startswith(("Chose 4 of 5", "Chose 5 of 5"))


@pytest.mark.parametrize("param", ["algorithm=bhatt", "partitioner=mdlp"])
def test_a_search_that_cannot_keep_groups_apart_must_be_asked_for(softcut, param):
    write(*patients(), patient_id=PATIENT)
    assert "add --group none" in softcut(f"{SELECT} --param {param}").err
    assert softcut(f"{SELECT} --param {param} --group none").status == 0


def test_only_a_command_that_tests_asks_about_groups(softcut):
    write(*patients(), who=[f"P{each}" for each in PATIENT])
    assert "set the --group option to it" in softcut(SELECT).err
    assert softcut("discretize table.csv --target y").status == 0


def test_a_copy_of_the_target_gets_a_warning(softcut):
    X, y = patients()
    write(X, y, outcome=y)
    assert "Warning: Column 'outcome' all but copies the target" in softcut(SELECT).err
