# download → table → splits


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
        return [*planned.inputs, *map(ancient, planned.prerequisites)]

    return inputs


def missing_datasets(study):
    """Waits for the study's downloads, and lists those that failed."""
    for dataset in RUN.wanted(study):
        checkpoints.download.get(dataset=dataset)
    return [dataset for dataset in RUN.wanted(study) if not RUN.is_held(dataset)]


# The output only records the attempt, so a dataset that cannot be had fails no job.
checkpoint download:
    output:
        layout.ATTEMPT,
    params:
        lambda wildcards: json.dumps(PLAN.download_settings(wildcards.dataset)),
    localrule: True
    shell:
        "{PYTHON:q} {SCRIPTS:q}/download.py {params[0]:q} {output:q}"


rule table:
    input:
        job_inputs(layout.TABLE),
    output:
        layout.TABLE,
    params:
        job,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/table.py {params[0]:q} {output:q}"


rule splits:
    input:
        job_inputs(layout.SPLITS),
    output:
        layout.SPLITS,
    params:
        job,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/splits.py {params[0]:q} {output:q}"
