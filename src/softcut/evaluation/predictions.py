"""The file of predictions: a row for each method, split and row of the table."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from softcut._files import replacing
from softcut.evaluation.files import damaged

PROBABILITY, MARGIN = "probability:", "decision:"


def repeated(texts: list[str], counts: list[int]) -> pa.Array:
    distinct, codes = np.unique(texts, return_inverse=True)
    return labelled(np.repeat(codes, counts), distinct)


def labelled(codes: Any, labels: Any) -> pa.Array:
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), labels.tolist())


def as_parquet(parts: list[dict[str, Any]], classes: Any) -> bytes:
    """Each part has the predictions for some rows of one split, with classes as codes."""
    listed = {name: [part[name] for part in parts] for name in parts[0]}
    counts = list(map(len, listed["row"]))
    columns = {"split": np.repeat(listed["split"], counts).astype(np.int32)}
    columns |= {name: repeated(listed[name], counts) for name in ("part", "variant")}
    columns["row"] = np.concatenate(listed["row"]).astype(np.int32)
    for name in "actual", "predicted":
        values = np.concatenate(listed[name])
        columns[name] = labelled(values, classes) if len(classes) else values
    for kind in PROBABILITY, MARGIN:
        for label, values in zip(classes, np.concatenate(listed[kind]).T, strict=True):
            columns[f"{kind}{label}"] = pa.array(values, mask=np.isnan(values))
    pq.write_table(pa.table(columns), content := pa.BufferOutputStream())
    return content.getvalue().to_pybytes()


def _opened(source: Any) -> pq.ParquetFile:
    # Reading ahead takes a thread, which can abort Python if it still holds a buffer at exit.
    return pq.ParquetFile(source, pre_buffer=False)


@contextmanager
def prediction_writer(path: Path) -> Iterator[Callable[[str, bytes], None]]:
    """Each method gets a row group, so that no more than one need be in memory."""
    writers: list[pq.ParquetWriter] = []

    def write(method: str, content: bytes) -> None:
        rows = _opened(pa.BufferReader(content)).read(use_threads=False)
        rows = rows.add_column(0, "method", repeated([method], [len(rows)]))
        if not writers:
            writer = pq.ParquetWriter(temporary, rows.schema, compression="zstd")
            writers.append(stack.enter_context(writer))
        writers[0].write_table(rows, row_group_size=len(rows))

    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary, ExitStack() as stack:
        yield write
        if not writers:
            pq.write_table(pa.table({"method": pa.array([], pa.string())}), temporary)


def read_predictions(path: Path) -> Iterator[tuple[str, Any]]:
    """Each method, with its rows as a DataFrame."""
    try:
        file = _opened(path)
        for group in range(file.num_row_groups if file.metadata.num_rows else 0):
            rows = file.read_row_group(group, use_threads=False).to_pandas(use_threads=False)
            yield rows["method"].iloc[0], rows
    except (pa.ArrowInvalid, OSError) as error:
        raise damaged(path, error) from None
