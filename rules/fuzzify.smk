# Fuzzy sets: one stored partition for each split.


rule fuzzify:
    input:
        job_inputs(layout.FUZZY_BATCH),
    output:
        layout.FUZZY_BATCH,
    log:
        log_of(layout.FUZZY_BATCH),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=60,
    params:
        batch("fuzzify"),
    shell:
        command("partition")
