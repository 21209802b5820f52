# Models: the scores of each method on every split of one dataset.


rule evaluate:
    input:
        job_inputs(layout.EVALUATION_BATCH),
    output:
        layout.EVALUATION_BATCH,
    log:
        log_of(layout.EVALUATION_BATCH),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=60,
    params:
        batch("evaluate"),
    shell:
        command("evaluate")
