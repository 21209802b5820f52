# Models: the scores of one method on every split of one dataset.


rule evaluate:
    input:
        job_inputs(layout.EVALUATION),
    output:
        layout.EVALUATION,
    params:
        job,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/evaluate.py {params[0]:q} {output:q}"
