"""Runs the parts that a command is asked for, and prints their tables."""

import argparse
from collections.abc import Callable

import pandas as pd


def run(command: str, *functions: Callable[[], None]) -> None:
    """A part is named after its function, and its docstring's first line is its help."""
    parts = {function.__name__.replace("_", "-"): function for function in functions}
    summaries = {name: str(part.__doc__).splitlines()[0] for name, part in parts.items()}
    parser = argparse.ArgumentParser(
        prog=f"python -m benchmarks.{command}",
        epilog="\n".join(f"{name:22}{summary}" for name, summary in summaries.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="of those below; the default is all"
    )
    asked = parser.parse_args().parts
    if unknown := [name for name in asked if name not in parts]:
        parser.error(f"no part is named {unknown[0]}. Choose from {', '.join(parts)}.")
    for name in asked or parts:
        print(f"## {name}\n\n{summaries[name]}\n", flush=True)
        parts[name]()


def show(table: pd.DataFrame, number_format: str = ".3g", title: str = "") -> None:
    if table.columns.nlevels > 1:
        table = table.set_axis([", ".join(names) for names in table.columns], axis=1)
    print(f"{title}\n\n{table.to_markdown(floatfmt=number_format)}\n".lstrip(), flush=True)
