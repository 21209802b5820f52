# A study's scores, their tests, and the verdicts.


def of_each_dataset(path):
    """A dataset counts until its download fails, so that a dry run shows its jobs."""
    return lambda w: expand(path, **w, dataset=filter(JOBS.datasets.is_expected, JOBS.datasets_of(w.study)))


rule scores:
    input:
        RECORDS_BEGAN,
        lambda wildcards: unfinished_downloads(JOBS.datasets_of(wildcards.study)),
        predictions=of_each_dataset(rules.evaluate.output.predictions),
        evaluations=of_each_dataset(rules.evaluate.output.evaluations),
    output:
        scores="results/{study}/scores.csv",
        reading_scores="results/{study}/reading_scores.csv",
        summary="results/{study}/study.json",
    log: "results/logs/{study}/scores.log"
    params:
        call=call("stages.scores.write_scores", JOBS.scores),
        files=named_files,
        after=after("splits", "fuzzify", "discretize", "select", "evaluate"),
    threads: 1
    resources: **needs(minutes=10)
    shell: CALL


rule significance:
    input:
        retries(),
        scores=rules.scores.output.scores,
        reading_scores=rules.scores.output.reading_scores,
        summary=rules.scores.output.summary,
    output:
        tests="results/{study}/tests.csv",
        readings="results/{study}/readings.csv",
        verdicts="results/{study}/verdicts.json",
    log: "results/logs/{study}/significance.log"
    params: call=call("stages.significance.write_tests_and_verdicts", JOBS.significance), files=named_files
    threads: 1
    resources: **needs(minutes=10)
    shell: CALL


rule claims:
    input: retries(), [paths.results_of(study).values() for study in JOBS.trials]
    output: verdicts=report("results/claims.csv", caption="claims.rst", category="Verdicts")
    log: "results/logs/claims.log"
    params: call=call("claims.tables.write_claims", JOBS.claims), files=named_files
    threads: 1
    resources: **needs(minutes=10)
    shell: CALL
