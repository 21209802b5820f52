# Models: the scores of each method on every split of one dataset.


rule evaluate:
    input:
        job_inputs(layout.EVALUATION_BATCH),
    output:
        layout.EVALUATION_BATCH,
    params:
        batch("evaluate"),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/evaluate.py {params[0]:q} {output:q}"
