# Compiles kernels once, so that parallel jobs find them in the cache.


rule compile:
    input:
        job_inputs(layout.COMPILED),
    output:
        layout.COMPILED,
    log:
        log_of(layout.COMPILED),
    threads: 1
    resources:
        mem_mb=MEMORY_MB,
        runtime=15,
    params:
        job,
    shell:
        command("compile_kernels")
