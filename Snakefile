import atexit
import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.20")

from softcut.evaluation.importing import quick_imports

with quick_imports():
    from softcut.study import changes, console
    from softcut.study.config.checks import load_config
    from softcut.study.config.errors import ConfigError
    from softcut.study.jobs import session
    from softcut.study.jobs.planning import Jobs

ROOT = Path(str(workflow.current_basedir)).absolute()


configfile: ROOT / "data" / "catalogue.yaml"
configfile: ROOT / "config.yaml"


try:
    with quick_imports():
        JOBS = Jobs(load_config(config), ROOT)
    if workflow.is_main_process:
        for name, table in JOBS.datasets.own_tables():
            JOBS.check_table(name, table)
except ConfigError as error:
    sys.exit(str(error))

session.cancel_timers_at_exit()
if workflow.is_main_process and workflow.output_settings.dryrun:
    # A dry run prints pages, so these lines come last.
    atexit.register(print, *changes.changed_settings(JOBS), sep="\n")


wildcard_constraints:
    dataset=r"\w+",
    study="|".join(JOBS.trials),


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/fits.smk"
include: "rules/statistics.smk"
include: "rules/report.smk"


for name in JOBS.trials:

    rule:
        name: name
        localrule: True
        input: study_outputs(name)


rule all:
    default_target: True
    localrule: True
    input: [study_outputs(name) for name in JOBS.trials], rules.claims.output, rules.report.output


onstart:
    session.lock_folder()
    if workflow.local_exec:
        session.end_jobs_on_signals()
    if not workflow.touch:
        session.forget_forced_fits(workflow.dag.needrun_jobs(), workflow.dag_settings)
    if not (workflow.output_settings.verbose or workflow.output_settings.printshellcmds):
        console.show_only_progress(logger)


onsuccess:
    print("", *changes.record(JOBS), *JOBS.datasets.missing_notes(), *console.outcome(JOBS.trials), sep="\n", file=sys.stderr)


onerror:
    print("", *JOBS.datasets.missing_notes(), "The run stopped. Its whole log:", *log, sep="\n", file=sys.stderr)
