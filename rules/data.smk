# download → table → splits


# The output only records the attempt, so a dataset that cannot be had fails no job.
checkpoint download:
    output:
        layout.ATTEMPT,
    log:
        log_of(layout.ATTEMPT),
    params:
        lambda wildcards: json.dumps(PLAN.download_settings(wildcards.dataset)),
    localrule: True
    shell:
        command("download")


rule table:
    input:
        job_inputs(layout.TABLE),
    output:
        layout.TABLE,
    log:
        log_of(layout.TABLE),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=10,
    params:
        job,
    shell:
        command("table")


rule splits:
    input:
        job_inputs(layout.SPLITS),
    output:
        layout.SPLITS,
    log:
        log_of(layout.SPLITS),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=10,
    params:
        job,
    shell:
        command("splits")
