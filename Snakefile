import json
import re
import sys
from pathlib import Path

from joblib import cpu_count
from snakemake.utils import min_version

min_version("9.0")

from softcut.study import layout
from softcut.study.files import quick_imports

with quick_imports():
    from softcut.study.planning.config import ConfigError, load_config
    from softcut.study.planning.plan import Plan
    from softcut.study.planning.run import Run

ROOT = Path(str(workflow.current_basedir)).absolute()
SCRIPTS = ROOT / "scripts"
PYTHON = sys.executable
# What a job asks of a cluster. No job of the default run takes half of it.
MEMORY_MB = 2000


configfile: ROOT / "data" / "catalogue.yaml"
configfile: ROOT / "config.yaml"


try:
    with quick_imports():
        PLAN = Plan(load_config(config), ROOT)
    RUN = Run(PLAN, main_process=workflow.is_main_process, dry=workflow.dryrun)
except ConfigError as error:
    sys.exit(str(error))


wildcard_constraints:
    dataset=r"\w+",
    study=r"\w+",
    name=r"\w+",
    key=r"\w+-[0-9a-f]+",


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/compile.smk"
include: "rules/fuzzify.smk"
include: "rules/discretize.smk"
include: "rules/select.smk"
include: "rules/evaluate.smk"
include: "rules/statistics.smk"
include: "rules/report.smk"


for study_name in PLAN.studies:

    rule:
        name: study_name
        localrule: True
        input:
            RUN.attempts(study_name),
            PLAN.studies[study_name].outputs,


rule all:
    default_target: True
    localrule: True
    input:
        [getattr(rules, study).input for study in PLAN.studies],
        layout.CLAIMS,
        layout.REPORT,


onstart:
    if workflow.local_exec:
        # The rate limiter leaves a timer running for each job, and each makes the scheduler look at
        # every waiting job once a second, which takes a tenth of the run's CPU time.
        workflow.scheduler.job_rate_limiter = None
        # Jobs that take turns on a core need more CPU time, which also blurs the measured timings.
        if workflow.cores > (available := cpu_count()):
            workflow.scheduler.resources["_nodes"] = available
            logger.info(f"Jobs at once: {available}, as many as this machine has cores.")


onsuccess:
    RUN.report_missing()


onerror:
    RUN.report_missing()
