"""Writes the report: in full as one HTML page, and in short as Markdown."""

import base64
import importlib.metadata
import platform
import re
from pathlib import Path
from typing import Any

import jinja2
import yaml

from softcut.study.claims.pooling import AGREEMENT, LEAST_READINGS
from softcut.study.claims.tables import number
from softcut.study.files import write_atomically
from softcut.study.report.advice import advice_markdown, pieces
from softcut.study.report.contents import Chapter, read_chapters, used_config, warnings
from softcut.study.report.glossary import Glossary
from softcut.study.report.layout import panels, span
from softcut.study.report.tables import markdown_text, shown, to_csv, to_latex, to_markdown

TEMPLATES = Path(__file__).with_name("templates")


def write_report(
    *,
    page: str,
    summary: str,
    studies: dict[str, dict[str, Any]],
    config: dict[str, Any],
    changed: list[str],
) -> None:
    chapters = read_chapters(studies)
    for output, template in (page, "report.html"), (summary, "summary.md"):
        write_atomically(output, render(template, chapters, config, changed))


def render(
    template: str, chapters: list[Chapter], config: dict[str, Any], changed: list[str]
) -> str:
    versions = {"softcut": importlib.metadata.version("softcut")}
    versions["Python"] = platform.python_version()
    meanings = yaml.safe_load((TEMPLATES / "glossary.yaml").read_bytes())
    for chapter in chapters:
        versions |= chapter.results.versions
        meanings |= chapter.paper["glossary"] if chapter.paper else {}
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    filters = advice_markdown, number, panels, pieces, shown, span, to_csv, to_latex, to_markdown
    templates.filters |= {each.__name__: each for each in filters}
    templates.filters |= {"base64": _base64, "md": markdown_text}
    # Text with a word so long that it may have to break.
    templates.tests["loose"] = re.compile(r"\S{17}").search
    templates.globals |= {
        "glossary": Glossary(meanings),
        "chapters": chapters,
        "papers": [chapter for chapter in chapters if chapter.paper],
        "claims": [claim for chapter in chapters for claim in chapter.claims],
        "datasets": {name: entry for chapter in chapters for name, entry in chapter.ran.items()},
        "changed": changed,
        "warnings": warnings(chapters, changed),
        "agreement": f"{AGREEMENT:.0%}",
        "least_readings": LEAST_READINGS,
        "versions": versions,
        "seed": config["seed"],
        "config": yaml.safe_dump(
            used_config(config, chapters),
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
            width=100,
        ),
    }
    return templates.get_template(template).render()


def _base64(content: str | bytes) -> str:
    return base64.b64encode(content.encode() if isinstance(content, str) else content).decode()
