# Tables and figures, drawn from a study's scores alone.


rule report_table:
    input:
        ordered("table_{name}"),
    output:
        layout.REPORT_TABLE,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/report_table.py {input[0]:q} {output:q}"


rule report_figure:
    input:
        ordered("figure_{name}"),
    output:
        layout.REPORT_FIGURE,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/report_figure.py {input[0]:q} {output:q}"
