"""The catalogue's datasets, from the sources in config.yaml, and the three shapes that we time."""

import contextlib
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from softcut.study.config.schema import PublicDataset
from softcut.study.data.readers import write_table
from softcut.study.data.sources import download
from softcut.study.data.table_file import load_table

ROOT = Path(__file__).resolve().parents[1]
# Each shape is the first rows and numeric columns of a dataset.
SHAPES = {
    "569×30": ("wdbc", 569, 30),
    "48,842×6": ("adult", 48_842, 6),
    "100×6,000": ("prostate", 100, 6_000),
}


def load(dataset: str) -> tuple[pd.DataFrame, Any]:
    given = yaml.safe_load((ROOT / "data" / "catalogue.yaml").read_bytes())
    sources = yaml.safe_load((ROOT / "config.yaml").read_bytes())["sources"]
    entry = PublicDataset.model_validate(given["datasets"][dataset])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        download(
            Path("record.json"), dataset=dataset, copies=entry.copies, sources=sources, strict=True
        )
        write_table(Path("table.csv"), dataset=dataset, copies=entry.copies)
        return load_table("table.csv", entry.nominal)


def load_shape(shape: str) -> tuple[Any, Any]:
    """Plain floats and class codes, which every library takes."""
    dataset, n_rows, n_columns = SHAPES[shape]
    X, y = load(dataset)
    numbers = X.select_dtypes("number").to_numpy(float)[:n_rows, :n_columns]
    return np.ascontiguousarray(numbers), np.unique(y[:n_rows], return_inverse=True)[1]
