"""The work of `softcut export`."""

from argparse import Namespace
from pathlib import Path

from softcut.cli.console import CommandError, say
from softcut.cli.outputs import check_outputs, write_files
from softcut.cli.predict import chosen_method, failures_named, fitted_line, training_file
from softcut.evaluation.comparison import Comparison
from softcut.models import ReadableEstimator
from softcut.tabular import quoted


def run(arguments: Namespace) -> None:
    folder, path = Path(arguments.folder), Path(arguments.output)
    if (kind := path.suffix.lower()) not in (".sql", ".json", ".txt"):
        raise CommandError(f"--output is {quoted(path, 300)}. Name a .sql, .json or .txt file.")
    for name in "table", "keep", "dialect", "points", "mark_far":
        if getattr(arguments, name) and kind != ".sql":
            raise CommandError(f"--{name.replace('_', '-')} is for SQL. Write a .sql file.")
    found = Comparison(folder, arguments.dataset)
    standings = found.standings
    readable = [m for m in standings.candidates if standings.trials[m]["model"].get("readable")]
    if not (arguments.method or readable):
        raise CommandError("No readable method was ranked. Compare scorecard or fuzzy_rules too.")
    asked = arguments.method or (readable[0] if found.winner else None)
    method = chosen_method(found, asked, readable)
    inputs = training_file(folder, standings)
    check_outputs([path], inputs, arguments.force)
    with failures_named(method):
        model = found.readable_model(method)
    if kind == ".sql":
        text = _query(model, found, arguments)
    else:
        text = model.to_json() if kind == ".json" else model.to_text()
    write_files({path: f"{text}\n".encode()}, inputs, arguments.force)
    say(fitted_line(found, method), f"Wrote {type(model).__name__} to {quoted(path, 300)}.")
    if kind == ".sql":
        say("The query needs NULL for a missing number, and each category in the model's spelling.")


def _query(model: ReadableEstimator, found: Comparison, arguments: Namespace) -> str:
    title = found.standings.entry["title"]
    table = arguments.table.split(".") if arguments.table else Path(title).stem
    keep = arguments.keep and [name.strip() for each in arguments.keep for name in each.split(",")]
    level = arguments.level if found.regression else None
    extras = {"points": arguments.points, "mark_far": arguments.mark_far}
    try:
        return model.to_sql(table, keep, arguments.dialect, level=level, **extras)
    except ValueError as error:
        raise CommandError(str(error)) from None
