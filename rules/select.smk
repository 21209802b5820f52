# Feature selectors: the stored columns for each split.


rule select:
    input:
        job_inputs(layout.SELECTION),
    output:
        layout.SELECTION,
    params:
        job,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/select_columns.py {params[0]:q} {output:q}"
