# Tables, figures and the page, drawn from the scores alone.


def captioned(study, kind, names, patterns, shown):
    """The files of a study's tables or figures. Those of one form go into `snakemake --report`."""
    for name in names:
        caption = layout.CAPTION.format(study=study, name=f"{kind}_{name}")
        yield caption
        for path in (pattern.format(study=study, name=name) for pattern in patterns):
            where = {"category": study, "subcategory": f"{kind}s", "labels": {kind: name}}
            yield report(path, caption=Path(caption).absolute(), **where) if path.endswith(shown) else path


for study_name, study in PLAN.config.studies.items():
    for kind, names, patterns, shown in (
        ("table", study.tables, layout.REPORT_TABLE, ".csv"),
        ("figure", study.figures, layout.REPORT_FIGURE, ".png"),
    ):
        if names:

            rule:
                name: f"{study_name}_{kind}s"
                input:
                    ordered(f"{kind}s", study_name),
                output:
                    list(captioned(study_name, kind, names, patterns, shown)),
                log:
                    f"results/logs/{study_name}/{kind}s.log",
                threads: 1
                resources:
                    mem_mb=MEMORY_MB,
                    runtime=10,
                params:
                    script=f"{kind}s",
                shell:
                    command("{params.script}", "{input[0]:q}")


rule report:
    input:
        ordered("report", "all"),
    output:
        layout.REPORT,
        layout.SHORT_REPORT,
    log:
        log_of(layout.REPORT),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=10,
    shell:
        command("report", "{input[0]:q} {output:q}")
