# How a rule gets its settings and inputs from the plan, and starts its script.


def command(script, settings="- {output:q}"):
    """By default, the script reads the rule's first parameter from standard input."""
    # -P keeps the scripts off the module path, where they could hide a user's modules.
    run = f"{{PYTHON:q}} -P {{SCRIPTS:q}}/{script}.py {settings} 2> {{log:q}}"
    feed = "printf %s {params[0]:q} | " if settings.startswith("-") else ""
    return f"{feed}{run} || {{{{ cat {{log:q}} >&2; exit 1; }}}}"


def log_of(pattern):
    return re.sub(r"^results/(cache/)?(batches/)?", "results/logs/", pattern).partition(".")[0] + ".log"


def job(wildcards, output):
    """The settings of the job that writes this output, as JSON."""
    return json.dumps(PLAN.jobs[output[0]].settings)


def batch(rule_name):
    """Like `job`. A batch skips the files that it has, unless Snakemake was told to redo them."""

    def settings(wildcards, output):
        force = workflow.dag_settings.forceall or rule_name in workflow.dag_settings.forcerun
        return json.dumps({**PLAN.jobs[output[0]].settings, "force": force})

    return settings


def job_inputs(pattern):
    """An input function for the rule that writes `pattern`."""

    def inputs(wildcards):
        planned = PLAN.jobs[pattern.format(**wildcards)]
        # A finished job drops its prerequisites, so that new ones do not redo it. `ancient` is no
        # way to say so: when such an input is remade, Snakemake skips all later jobs and succeeds.
        waits = workflow.is_main_process and not Path(planned.path).exists()
        return [*planned.inputs, *(planned.prerequisites if waits else ())]

    return inputs


# A study's own files have fixed names. Each is made from an order: a file that holds the job's
# settings and is named after their hash. New settings make a new order, which is newer than the
# output. Older orders are removed, so that going back to them is noticed too.


def missing_datasets(study):
    """Waits for the study's downloads, and lists the datasets that are still not here."""
    for dataset in RUN.wanted(study):
        checkpoints.download.get(dataset=dataset)
    return RUN.missing(study)


def orders(study):
    if study == "all":
        return PLAN.report_orders({name: missing_datasets(name) for name in PLAN.studies})
    return PLAN.orders(study, missing_datasets(study))


def ordered(name, study=None):
    """An input function that gives a job its order, and then the files that the order names."""

    def inputs(wildcards):
        order = orders(study or wildcards.study)[name]
        # Snakemake does not make a missing input for an output that exists, unless another is newer.
        overdue = [] if Path(order.path).exists() else [layout.STARTED]
        return [order.path, *order.inputs, *overdue]

    return inputs


rule order:
    output:
        layout.ORDER,
    params:
        lambda wildcards: json.dumps(orders(wildcards.study)[wildcards.name].settings),
    localrule: True
    shell:
        """rm -f "$(dirname {output:q})"/*; printf %s {params[0]:q} > {output:q}"""
