# Tables, figures and the page, drawn from the scores alone.

# The forms of each kind, and the one that goes into `snakemake --report`.
FORMS = {"table": (paths.REPORT_TABLE, ".csv"), "figure": (paths.REPORT_FIGURE, ".png")}


def drawn(study, kind):
    patterns, shown = FORMS[kind]
    for name in getattr(JOBS.config.studies[study], f"{kind}s"):
        yield (caption := paths.CAPTION.format(study=study, name=f"{kind}_{name}"))
        for path in expand(patterns, study=study, name=name):
            where = {"category": study, "subcategory": f"{kind}s", "labels": {kind: name}}
            yield report(path, caption=Path(caption).absolute(), **where) if path.endswith(shown) else path


def study_outputs(study):
    results = [*paths.results_of(study).values(), paths.READINGS.format(study=study)]
    return [*results, *(path for kind in FORMS for path in drawn(study, kind))]


for study in JOBS.trials:
    for kind in FORMS:
        if outputs := list(drawn(study, kind)):

            rule:
                name: f"{study}_{kind}s"
                input: retries(study), paths.results_of(study).values()
                output: outputs
                log: f"results/logs/{study}/{kind}s.log"
                params:
                    call=call(f"report.{kind}s.write_{kind}s", JOBS.drawings, study=study, kind=f"{kind}s"),
                    files=named_files,
                threads: 1
                resources: **needs(minutes=10)
                shell: CALL


rule report:
    input: retries(), rules.claims.output, [study_outputs(study) for study in JOBS.trials]
    output: page="results/report.html", summary="results/README.md"
    log: "results/logs/report.log"
    params: call=call("report.pages.write_report", JOBS.report), files=named_files
    threads: 1
    resources: **needs(minutes=10)
    shell: CALL
