# Feature selectors: the stored columns for each split.


rule select:
    input:
        job_inputs(layout.SELECTION_BATCH),
    output:
        layout.SELECTION_BATCH,
    params:
        batch("select"),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/select_columns.py {params[0]:q} {output:q}"
