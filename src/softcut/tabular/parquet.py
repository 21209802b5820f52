"""Reads Parquet files."""

import pyarrow as pa
import pyarrow.parquet as pq

from softcut.tabular import limits
from softcut.tabular.cells import Cell, Kind, RawColumn, RawTable, clean
from softcut.tabular.errors import FileProblem
from softcut.tabular.names import distinct_names


def read_parquet(data: bytes) -> RawTable:
    try:
        schema, table = _load(data)
        notes = ["Read the file as Parquet."]
        names, repeated = distinct_names(schema.names, notes)
        columns = [
            RawColumn(name, _cells(values), _declared(field.type))
            for name, field, values in zip(names, schema, table.columns, strict=True)
        ]
    except FileProblem:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise FileProblem(f"The Parquet file is damaged ({error}). Write it again.") from None
    if not columns or not table.num_rows:
        raise FileProblem("The Parquet file has no rows.")
    return RawTable(columns, range(1, table.num_rows + 1), "row", notes, repeated_names=repeated)


def _load(data: bytes) -> tuple[pa.Schema, pa.Table]:
    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    limits.check_cells(about.num_rows * about.num_columns, about.num_columns)
    groups = [about.row_group(group) for group in range(about.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups), "The unpacked file")
    # A list in a cell counts as all its values.
    limits.check_cells(sum(g.column(j).num_values for g in groups for j in range(g.num_columns)))
    # As dictionaries, so that a long text which repeats is held once.
    texts = [j for j, column in enumerate(file.schema) if column.physical_type == "BYTE_ARRAY"]
    paths = [file.schema.column(j).path for j in texts]
    return file.schema_arrow, pq.ParquetFile(pa.BufferReader(data), read_dictionary=paths).read()


def _declared(kind: pa.DataType) -> Kind | None:
    if pa.types.is_dictionary(kind):
        return "nominal"
    return "nested" if _is_opaque(kind) else None


def _is_opaque(kind: pa.DataType) -> bool:
    return bool(pa.types.is_nested(kind)) or isinstance(kind, pa.BaseExtensionType)


def _cells(values: pa.ChunkedArray | pa.Array) -> list[Cell]:
    kind = values.type
    if _is_opaque(kind):
        return [""] * len(values)
    if isinstance(values, pa.ChunkedArray):
        return [cell for chunk in values.chunks for cell in _cells(chunk)]
    if pa.types.is_dictionary(kind):
        words = _cells(values.dictionary)
        return ["" if code is None else words[code] for code in values.indices.to_pylist()]
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        # Through text, so that 5.1 does not become 5.099999904632568.
        values = values.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_float16(kind):
        values = values.cast(pa.float64())
    elif pa.types.is_duration(kind):
        values = values.cast(pa.int64())
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return ["" if value is None or value != value else value for value in values.to_pylist()]
    if pa.types.is_temporal(kind):
        values = values.cast(pa.string())
    return [_text(value) for value in values.to_pylist()]


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    return "" if value is None else clean(str(value))
