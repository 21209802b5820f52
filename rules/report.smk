# Tables, figures and the page, drawn from the scores alone.

# The forms of each kind. The first goes into `snakemake --report`.
FORMS = {"table": ["csv", "md", "tex"], "figure": ["png", "pdf", "tex"]}


def drawn(study, kind):
    for name in JOBS.exhibits[study][f"{kind}s"]:
        yield (caption := f"results/{study}/captions/{kind}_{name}.rst")
        shown, *others = (f"results/{study}/{kind}s/{name}.{form}" for form in FORMS[kind])
        where = {"category": study, "subcategory": f"{kind}s", "labels": {kind: name}}
        yield from (report(shown, caption=Path(caption).absolute(), **where), *others)


def study_outputs(study):
    return [*results_of(study), *(path for kind in FORMS for path in drawn(study, kind))]


for study in JOBS.trials:
    for kind in FORMS:
        if outputs := list(drawn(study, kind)):

            rule:
                name: f"{study}_{kind}s"
                input: retries(study), results_of(study)
                output: outputs
                log: f"results/logs/{study}/{kind}s.log"
                params: call=call(JOBS.drawings, study=study, kind=f"{kind}s")
                threads: 1
                resources: **needs(minutes=10)
                shell: CALL


rule report:
    input: retries(), rules.claims.output, [study_outputs(study) for study in JOBS.trials]
    output: page="results/report.html", summary="results/README.md"
    log: "results/logs/report.log"
    params: call=call(JOBS.report)
    threads: 1
    resources: **needs(minutes=10)
    shell: CALL
