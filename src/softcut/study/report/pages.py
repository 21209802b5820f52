"""Writes the report: in full as one HTML page, and in short as Markdown."""

import base64
import importlib.metadata
import platform
from pathlib import Path
from typing import Any

import jinja2
import yaml

from softcut.study.claims.finding import VERDICTS
from softcut.study.files import write_atomically
from softcut.study.report.contents import read_chapter, warnings
from softcut.study.report.tables import Table, markdown_text, shown


def _cells(table: Table) -> tuple[list[str], list[Any], list[str]]:
    columns = shown(table)
    rows = zip(*([cell.text for cell in column.cells] for column in columns), strict=True)
    sides = ["left" if column.is_text else "right" for column in columns]
    return [column.header for column in columns], list(rows), sides


def write_report(
    *,
    page: str,
    summary: str,
    studies: dict[str, dict[str, Any]],
    config: dict[str, Any],
    changed: list[str],
) -> None:
    chapters = [read_chapter(name, study) for name, study in studies.items()]
    versions = {"softcut": importlib.metadata.version("softcut")}
    versions["Python"] = platform.python_version()
    for chapter in chapters:
        versions |= chapter.results.versions
    context = {
        "chapters": chapters,
        "papers": [chapter for chapter in chapters if chapter.paper],
        "claims": [(chapter, claim) for chapter in chapters for claim in chapter.claims],
        "datasets": {name: entry for chapter in chapters for name, entry in chapter.ran.items()},
        "warnings": warnings(chapters, changed),
        "verdicts": VERDICTS,
        "versions": versions,
        "seed": config["seed"],
        "config": yaml.safe_dump(
            config, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
        ),
    }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "base64": lambda path: base64.b64encode(path.read_bytes()).decode(),
        "cells": _cells,
        "md": markdown_text,
    }
    for output, name in (page, "report.html"), (summary, "summary.md"):
        write_atomically(output, templates.get_template(name).render(context))
