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
        job_inputs(layout.PARTITIONS),
    output:
        layout.PARTITIONS,
    params:
        job,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/partition.py {params[0]:q} {output:q}"
