import numpy as np
import pandas as pd
import pytest

from softcut.tabular.reading import read_dataset

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.fixture(params=WRITERS)
def read_columns(request, tmp_path):
    """Reads 40 rows in each format: a measurement x, classes y, and `columns` repeated to fit."""

    def read(columns, **options):
        every = {"x": np.arange(40) * 1.5, "y": ["oak", "elm"]} | columns
        frame = pd.DataFrame({name: np.resize(cells, 40) for name, cells in every.items()})
        path = tmp_path / f"table.{request.param}"
        WRITERS[request.param](frame, path)
        return read_dataset(path, **{"target": "y"} | options)

    return read


@pytest.fixture
def read_text(tmp_path):
    def read(text, name="table.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return read_dataset(tmp_path / name, **{"target": "y"} | options)

    return read
