"""`softcut reproduce`."""

import argparse
import os
import re
from pathlib import Path
from typing import Any

from softcut.cli.console import remark

_DESCRIPTION = """\
Run the study in the current folder: the three papers, the benchmark and the
report, results/report.html. A stopped run resumes where it was.

All other arguments go to Snakemake: a target (cadenas2013, xu2020, bhatt2005 or
benchmark), --cores N (default: all), --dry-run and so on. Put targets first.

A config.yaml in the current folder is laid over the packaged one, and each
--configfile over that, so they need only hold what they change."""

_EXAMPLES = """\
examples:
  softcut reproduce --configfile tests/smoke.yaml    a small run, with no downloads
  softcut reproduce --dry-run
  softcut reproduce benchmark --cores 4"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "reproduce",
        help="run the study of the three papers in the current folder",
        usage="%(prog)s [TARGET ...] [Snakemake's options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        allow_abbrev=False,  # or Snakemake's --config would be taken for --configfile
    )
    parser.add_argument(
        "--configfile",
        "--configfiles",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help="more settings: a file of yours, or the packaged tests/smoke.yaml",
    )
    parser.add_argument(
        "--profile",
        metavar="FOLDER",
        action="append",
        default=[],
        help="a Snakemake profile: one of yours, or a packaged one under profiles/",
    )
    parser.set_defaults(extra=[])


def run(arguments: argparse.Namespace) -> int:
    from softcut.cli import workflow

    advice = "Every word after --configfile is taken for one, so put other arguments before it."
    files = [workflow.config_file(name, advice) for name in arguments.configfile]
    own = Path("config.yaml").absolute()
    if own.is_file() and not own.samefile(workflow.ROOT / "config.yaml"):
        remark("Laying this folder's config.yaml over the packaged one.")
        files.insert(0, own)
    for path in files:
        if path.suffix != ".json":  # JSON may be indented with tabs, which YAML forbids
            workflow.read_config(path)  # Snakemake's own error names neither file nor line
    options = [f"--profile={workflow.own_or_packaged(name)}" for name in arguments.profile]
    # A later --cores replaces this one, but it would override --jobs and a profile's settings.
    jobs = any(re.match(r"--jobs|-[a-zA-Z]*j(\d|$)", word) for word in arguments.extra)
    if not (jobs or options or os.environ.get("SNAKEMAKE_PROFILE")):
        options.append("--cores=all")
    listed = ["--configfile", *map(str, files)] if files else []
    # Between the two stands an option, so that a target is not taken for a config file.
    return workflow.run_snakemake(
        [*listed, f"--directory={Path.cwd()}", *options, *arguments.extra]
    )
