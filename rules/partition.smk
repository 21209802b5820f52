# Discretizers and fuzzifiers: one stored partition for each split.


# Compiles an estimator once, so that parallel jobs find it in the cache.
rule compile:
    input:
        job_inputs(layout.COMPILED),
    output:
        layout.COMPILED,
    params:
        job,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/compile_kernels.py {params[0]:q} {output:q}"


rule partition:
    input:
        job_inputs(layout.PARTITION_BATCH),
    output:
        layout.PARTITION_BATCH,
    params:
        batch("partition"),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/partition.py {params[0]:q} {output:q}"
