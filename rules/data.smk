# download → table → splits


# Fills data/raw/DATASET/. The output says whether it could, so a missing dataset fails no job.
checkpoint download:
    input: RECORDS_BEGAN
    output: record="results/downloads/{dataset}.json"
    log: "results/logs/download/{dataset}.log"
    localrule: True
    params:
        attempt=lambda wildcards: JOBS.datasets.attempt(wildcards.dataset),
        # Snakemake does not watch a param that takes `output`, so new sources redo nothing.
        call=lambda wildcards, output: call("data.sources.download", JOBS.datasets.download)(wildcards),
        files=named_files,
    shell: CALL


rule table:
    input: RECORDS_BEGAN, lambda wildcards: JOBS.datasets.sources(wildcards.dataset)
    output:
        table="results/datasets/{dataset}.csv",
        description="results/datasets/{dataset}.json",
    log: "results/logs/table/{dataset}.log"
    params: call=call("data.table_file.make_table", JOBS.datasets.table), files=named_files
    threads: 1
    resources: **needs(minutes=10)
    shell: CALL


rule splits:
    input: table="results/datasets/{dataset}.csv"
    output: splits="results/{study}/splits/{dataset}.json"
    log: "results/logs/{study}/splits/{dataset}.log"
    params: call=call("stages.splits.write_splits", JOBS.splits), files=named_files, after=after()
    threads: 1
    resources: **needs(minutes=10)
    shell: CALL
