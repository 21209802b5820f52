# A study's scores, their tests, and the verdicts.


rule scores:
    input:
        ordered("scores"),
    output:
        layout.SCORES,
        layout.SUMMARY,
    log:
        log_of(layout.SCORES),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=10,
    shell:
        command("scores", "{input[0]:q} {output:q}")


rule significance:
    input:
        ordered("tests"),
    output:
        layout.TESTS,
    log:
        log_of(layout.TESTS),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=10,
    shell:
        command("significance", "{input[0]:q} {output:q}")


rule claims:
    input:
        ordered("claims", "all"),
    output:
        report(layout.CLAIMS, caption="claims.rst", category="Verdicts"),
    log:
        log_of(layout.CLAIMS),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=10,
    shell:
        command("claims", "{input[0]:q} {output:q}")
