"""A table, and its CSV, Markdown and LaTeX forms."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from softcut.study import paths
from softcut.study.files import write_atomically
from softcut.study.importing import resolve
from softcut.study.report.captions import write_caption
from softcut.study.results import Results
from softcut.tabular import guarded

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"${character}$" for character in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "±": r"$\pm$", "≥": r"$\geq$", "·": r"$\cdot$"}
    | {"†": r"\dag{}", "λ": r"$\lambda$", "η": r"$\eta$", "γ": r"$\gamma$", "χ": r"$\chi$"}
    | {"²": r"\textsuperscript{2}", "→": r"$\rightarrow$", "α": r"$\alpha$"}
    | {"Σ": r"$\Sigma$", "ŷ": r"\^y"}
    | {"δ": r"$\delta$", "β": r"$\beta$", "√": r"$\surd$", "×": r"$\times$", "−": "$-$", "–": "--"}
)
# A float cannot break across pages.
_LATEX_ROWS = 45


@dataclass(frozen=True)
class Column:
    """`key` names the value in a row and in the CSV. A value under `key_sd` is shown after ±."""

    key: str
    # None keeps the column to the CSV.
    header: str | None
    # None is for text.
    show: Callable[[float], str] | None = None


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    rows: list[dict[str, Any]]
    notes: list[str] = field(default_factory=list)


DATASET = [Column("dataset", None), Column("title", "Dataset")]


def one_place(value: float) -> str:
    return f"{value:z.1f}"


def two_places(value: float) -> str:
    return f"{value:.2f}"


def whole(value: float) -> str:
    return f"{value:.0f}"


def significant(value: float) -> str:
    """Three digits, for figures that span several powers of ten."""
    return f"{value:,.0f}" if abs(value) >= 99.95 or value == 0 else f"{value:#.3g}"


def p_value(value: float) -> str:
    return f"{value:.4f}" if value >= 1e-4 else f"{value:.1e}"


def write_tables(*, study: str, calls: dict[str, dict[str, Any]], sources: dict[str, Any]) -> None:
    results = Results(**sources)
    for name, call in calls.items():
        table = resolve(call["path"])(results, **call["params"])
        for pattern, form in zip(paths.REPORT_TABLE, (to_csv, to_markdown, to_latex), strict=True):
            write_atomically(Path(pattern.format(study=study, name=name)), form(table))
        write_caption(study, f"table_{name}", [table.title, *table.notes])


def to_csv(table: Table) -> str:
    """Unrounded numbers. The notes follow the rows, in a last column of their own."""
    keys = []
    for column in table.columns:
        spread = f"{column.key}_sd"
        keys += [column.key, spread] if any(spread in row for row in table.rows) else [column.key]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*keys, "note"])
    for row in [*table.rows, *({"note": note} for note in table.notes)]:
        writer.writerow([_csv_cell(row.get(key)) for key in [*keys, "note"]])
    return text.getvalue()


def to_markdown(table: Table) -> str:
    headers, rows, sides = shown(table, markdown_text)
    grid = tabulate(rows, headers, "pipe", disable_numparse=True, colalign=sides if rows else None)
    title = f"**{markdown_text(table.title)}**"
    return "\n\n".join([title, grid, *map(markdown_text, table.notes)]) + "\n"


def to_latex(table: Table) -> str:
    headers, rows, sides = shown(table, _latex_text)
    lines = [r"% Needs \usepackage{booktabs, graphicx}, and XeLaTeX for text that is not Latin."]
    for start in range(0, len(rows) or 1, _LATEX_ROWS):
        end = start + _LATEX_ROWS
        lines += [
            *([r"\clearpage\addtocounter{table}{-1}"] if start else []),
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\caption{{{_latex_text(table.title)}{' (continued)' if start else ''}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(side[0] for side in sides)}}}",
            r"\toprule",
            " & ".join(headers) + r" \\",
            r"\midrule",
            *(" & ".join(row) + r" \\" for row in rows[start:end]),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\par\smallskip\raggedright\footnotesize",
            *(rf"{_latex_text(note)}\par" for note in table.notes if end >= len(rows)),
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def shown(
    table: Table, escape: Callable[[str], str]
) -> tuple[list[str], list[list[str]], list[str]]:
    """The headers, the cells as text, and the side to which each column is aligned."""
    columns = [column for column in table.columns if column.header is not None]
    return (
        [escape(column.header or "") for column in columns],
        [[escape(_text(row, column)) for column in columns] for row in table.rows],
        ["left" if column.show is None else "right" for column in columns],
    )


def _text(row: dict[str, Any], column: Column) -> str:
    value, spread = row.get(column.key), row.get(f"{column.key}_sd")
    if value is None or pd.isna(value):
        return ""
    if column.show is None:
        return str(value)
    return column.show(value) + (
        "" if spread is None or pd.isna(spread) else f" ± {column.show(spread)}"
    )


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return guarded(value)
    return "" if pd.isna(value) else value


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
