# Intervals: one stored partition for each split.


rule discretize:
    input:
        job_inputs(layout.CRISP_BATCH),
    output:
        layout.CRISP_BATCH,
    log:
        log_of(layout.CRISP_BATCH),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=60,
    params:
        batch("discretize"),
    shell:
        command("partition")
