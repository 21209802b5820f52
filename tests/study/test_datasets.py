"""Readers on small files and, if there is a mirror, on the real datasets."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from project import config
from scipy.io import savemat

from softcut.evaluation.files import RunError
from softcut.evaluation.table import load_table, save_table
from softcut.study.config.checks import load_config
from softcut.study.config.datasets import ArrayReader, PublicDataset, TextReader
from softcut.study.data.readers import table_text, write_table
from softcut.study.data.sources import download
from softcut.study.data.store import held_copy, raw_folder

CATALOGUE = {
    name: entry
    for name, entry in load_config(config()).datasets.items()
    if isinstance(entry, PublicDataset)
}
MIRROR = os.environ.get("SOFTCUT_DATA_MIRROR") and Path(os.environ["SOFTCUT_DATA_MIRROR"]).resolve()
needs_mirror = pytest.mark.skipif(not MIRROR, reason="SOFTCUT_DATA_MIRROR is not set")
TABLE = "A1,A2,class\r\n0.5,,a\r\n2,3,b\r\n"
# Attributes, missing cells and class sizes, from each dataset's own documentation.
# Where a wheel has none, they are as counted in the pinned file.
FACTS = {
    "adenocarcinoma": (9868, 0, [64, 12]),
    "adult": (14, 6465, [37155, 11687]),
    "appendicitis": (7, 0, [85, 21]),
    "australian": (14, 0, [383, 307]),
    "automobile": (25, 0, [20, 3, 48, 46, 29, 13]),
    "bands": (19, 0, [135, 230]),
    "breast_cancer_wisconsin": (9, 16, [458, 241]),
    "ecoli": (7, 0, [143, 77, 2, 2, 35, 20, 5, 52]),
    "flags": (28, 0, [40, 60, 36, 8, 4, 27, 15, 4]),
    "german": (20, 0, [700, 300]),
    "glass": (9, 0, [70, 76, 17, 13, 9, 29]),
    "haberman": (3, 0, [225, 81]),
    "heart_statlog": (13, 0, [150, 120]),
    "hepatitis": (19, 167, [32, 123]),
    "hypothyroid": (25, 5329, [151, 3012]),
    "ionosphere": (34, 0, [126, 225]),
    "iris": (4, 0, [50, 50, 50]),
    "libras": (90, 0, [24] * 15),
    "new_thyroid": (5, 0, [150, 35, 30]),
    "optdigits": (64, 0, [554, 571, 557, 572, 568, 558, 558, 566, 554, 562]),
    "page_blocks": (10, 0, [4913, 329, 28, 87, 115]),
    "pc1": (21, 0, [1032, 77]),
    "penbased": (16, 0, [1143, 1143, 1144, 1055, 1144, 1055, 1056, 1142, 1055, 1055]),
    "phoneme": (5, 0, [3818, 1586]),
    "pima": (8, 0, [500, 268]),
    "prostate": (6033, 0, [50, 52]),
    "saheart": (9, 0, [302, 160]),
    "satimage": (36, 0, [1533, 703, 1358, 626, 707, 1508]),
    "segment": (19, 0, [330] * 7),
    "sonar": (60, 0, [111, 97]),
    "spambase": (57, 0, [2785, 1812]),
    "spectf": (44, 0, [55, 212]),
    "srbct": (2308, 0, [8, 23, 12, 20]),
    "texture": (40, 0, [500] * 11),
    "vehicle": (18, 0, [218, 212, 217, 199]),
    "veteran": (7, 0, [9, 128]),
    "vowel": (11, 0, [90] * 11),
    "wdbc": (30, 0, [357, 212]),
    "wine": (13, 0, [59, 71, 48]),
    "yeast": (8, 0, [463, 5, 35, 44, 51, 163, 244, 429, 20, 30]),
}


@pytest.fixture(autouse=True)
def _work_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOFTCUT_DATA_MIRROR", str(MIRROR or ""))


def read_texts(texts, **settings):
    paths = [Path(f"part{number}") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return table_text(paths, TextReader(format="text", **settings).model_dump())


@pytest.mark.parametrize(
    ("texts", "settings"),
    [
        (["17,a,.50,?\n\n18,b,2.0, 3\n"], {"drop": [1], "target": 2, "missing": ["?"]}),
        (["0.5 - a \n", "2\t3  b\n"], {"separator": "whitespace", "missing": ["-"]}),
        (
            ["x,y\n0.5,\n2,3\n", "class\n0\n1.0\n"],
            {"skip_rows": 1, "join": "columns", "labels": {0: "a", 1: "b"}},
        ),
    ],
)
def test_text_layouts_give_one_table(texts, settings):
    assert read_texts(texts, **settings) == TABLE


def test_other_formats_give_the_same_table():
    X, labels = np.array([[0.5, np.nan], [2, 3]]), {"0": "a", "1": "b"}
    savemat("m.mat", {"x": X, "y": [[0], [1]]})
    reader = ArrayReader(format="matlab", features="x", target="y", labels=labels)
    assert table_text([Path("m.mat")], reader.model_dump()) == TABLE
    pd.DataFrame(X).assign(y=["a", "b"]).to_pickle("p", compression="xz")
    assert table_text([Path("p")], TextReader(format="pandas_xz").model_dump()) == TABLE


def test_lags_turn_a_series_into_rows():
    lags = [{"column": 2, "steps": [1]}, {"column": 1, "steps": [1, 2]}]
    text = read_texts(["1,10\n2,20\n3,30\n4,40\n"], lags=lags)
    assert text.split() == ["A1,A2,A3,class", "20,2,1,30", "30,3,2,40"]


@needs_mirror
def test_the_gas_furnace_has_jangs_layout():
    table_from("gas_furnace", CATALOGUE["gas_furnace"].copies, "mirror")
    X, y = load_table("table.csv", [])
    assert X.shape == (290, 10)
    assert np.array_equal(X["A1"][1:], y[:-1].astype(float))
    assert np.array_equal(X["A10"][5:], X["A5"][:-5])


def test_settings_that_do_not_fit_name_the_cause():
    with pytest.raises(ValueError, match="check separator"):
        read_texts(["1;a\n2;b\n"])
    with pytest.raises(ValueError, match="row 2 has no class"):
        read_texts(["1,a\n2,\n"])
    save_table(Path("t.csv"), "A1,class\n?,a\n", regression=False)
    with pytest.raises(RunError, match=r"Column A1 .* not numeric"):
        load_table("t.csv", [])
    with pytest.raises(RunError, match="A7"):
        load_table("t.csv", ["A7"])


def table_from(dataset, copies, source):
    if source == "mirror" and not (MIRROR / dataset).is_dir():
        pytest.skip("the mirror does not hold it")
    download(Path("record.json"), dataset=dataset, copies=copies, sources=[source], strict=True)
    write_table(Path("table.csv"), dataset=dataset, copies=copies)
    for path in raw_folder(dataset).iterdir():
        path.unlink()
    return Path("table.csv").read_bytes()


@needs_mirror
@pytest.mark.parametrize("dataset", sorted(CATALOGUE.keys() - {"gas_furnace"}))
def test_a_real_dataset_has_its_documented_shape(dataset):
    table_from(dataset, CATALOGUE[dataset].copies, "mirror")
    X, y = load_table("table.csv", CATALOGUE[dataset].nominal)
    sizes = np.unique(y, return_counts=True)[1].tolist()
    assert (X.shape[1], X.isna().to_numpy().sum(), sizes) == FACTS[dataset]


@needs_mirror
@pytest.mark.parametrize("dataset", CATALOGUE)
def test_a_package_gives_the_same_table_as_the_mirror(dataset):
    copies = CATALOGUE[dataset].copies
    wheels = [file["wheel"] for copy in copies for file in copy["files"].values() if file["wheel"]]
    if not wheels:
        pytest.skip("no package holds it")
    is_installed = wheels[0]["requirement"].startswith("scikit-learn")
    if not (is_installed or os.environ.get("SOFTCUT_CHECK_WHEELS")):
        pytest.skip("SOFTCUT_CHECK_WHEELS is not set")
    found = table_from(dataset, copies, "installed" if is_installed else "wheel")
    assert found == table_from(dataset, copies, "mirror")


HEART_HEADER = (
    b"age sex chest_pain_type resting_blood_pressure  serum_cholesterol_in_mg/dl "
    b"fasting_blood_sugar resting_electrocardiographic_results maximum_heart_rate_achieved "
    b"exercise_induced_angina oldpeak the_slope_of_the_peak_exercise_ST_segment "
    b"number_of_major_vessels thal detected\n"
)


@needs_mirror
@pytest.mark.parametrize(
    ("dataset", "rebuild"),
    [
        ("australian", lambda original: original.replace(b" ", b",")),
        ("heart_statlog", lambda original: HEART_HEADER + original),
        ("sonar", lambda original: original.rstrip()),
    ],
)
def test_an_edited_public_copy_gives_the_same_table(dataset, rebuild):
    original, edited = CATALOGUE[dataset].copies
    expected = table_from(dataset, [original], "mirror")
    (source,), (target,) = original["files"], edited["files"]
    (raw_folder(dataset) / target).write_bytes(rebuild((MIRROR / dataset / source).read_bytes()))
    assert held_copy(dataset, [edited])
    assert table_from(dataset, [edited], "mirror") == expected
