# fuzzify or discretize → select → evaluate. A job has all of a study's fits on one dataset.


def made_by(*names):
    """The output of each of these rules, if a method on this dataset needs the rule."""
    output = lambda name: getattr(rules, name).output.result
    return lambda w: [output(name).format(**w) for name in names if name in JOBS.fits_of(w.study, w.dataset)]


def kernels(name):
    return lambda w: expand("results/kernels/{package}.json", package=JOBS.packages(name, **w))


# Fills Numba's cache once, or parallel jobs would each compile the same kernels.
rule compile:
    output: listing="results/kernels/{package}.json"
    log: "results/logs/compile/{package}.log"
    params:
        code=lambda wildcards: JOBS.kernel_code(wildcards.package),
        call=lambda wildcards, output: call(JOBS.compile)(wildcards),
    threads: 1
    resources: **needs(minutes=15)
    shell: CALL


rule fuzzify:
    input: kernels("fuzzify"), table=rules.table.output.table, splits=rules.splits.output.splits
    output: result="results/{study}/fuzzy/{dataset}.json"
    log: "results/logs/{study}/fuzzify/{dataset}.log"
    params: call=call(JOBS.fits, name="fuzzify")
    threads: 1
    resources: **needs(minutes=60)
    shell: CALL


rule discretize:
    input: kernels("discretize"), table=rules.table.output.table, splits=rules.splits.output.splits
    output: result="results/{study}/crisp/{dataset}.json"
    log: "results/logs/{study}/discretize/{dataset}.log"
    params: call=call(JOBS.fits, name="discretize")
    threads: 1
    resources: **needs(minutes=60)
    shell: CALL


rule select:
    input:
        kernels("select"),
        table=rules.table.output.table,
        splits=rules.splits.output.splits,
        partitions=made_by("fuzzify", "discretize"),
    output: result="results/{study}/selections/{dataset}.json"
    log: "results/logs/{study}/select/{dataset}.log"
    params: call=call(JOBS.fits, name="select")
    threads: 1
    resources: **needs(minutes=60)
    shell: CALL


rule evaluate:
    input:
        kernels("evaluate"),
        table=rules.table.output.table,
        splits=rules.splits.output.splits,
        partitions=made_by("fuzzify", "discretize"),
        selections=made_by("select"),
    output:
        predictions="results/{study}/predictions/{dataset}.parquet",
        evaluations="results/{study}/evaluations/{dataset}.json",
    log: "results/logs/{study}/evaluate/{dataset}.log"
    params: call=call(JOBS.fits, name="evaluate")
    threads: 1
    resources: **needs(minutes=60)
    shell: CALL
