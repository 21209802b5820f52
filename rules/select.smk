# Feature selectors: the stored columns and search for each split.


rule select:
    input:
        job_inputs(layout.SELECTION_BATCH),
    output:
        layout.SELECTION_BATCH,
    log:
        log_of(layout.SELECTION_BATCH),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=60,
    params:
        batch("select"),
    shell:
        command("select_columns")
