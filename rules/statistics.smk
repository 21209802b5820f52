# A study's own files have fixed names. Each is made from an order: a file that holds the job's
# settings and is named after their hash. New settings make a new order, which is newer than the
# output. Older orders are removed, so that going back to them is noticed too.


def orders(study):
    return PLAN.orders(study, tuple(missing_datasets(study)))


def ordered(name):
    """An input function that gives a job its order, and then the files that the order names."""

    def inputs(wildcards):
        order = orders(wildcards.study)[name.format(**wildcards)]
        # Snakemake does not make a missing input for an output that exists, unless another is newer.
        overdue = [] if Path(order.path).exists() else [layout.STARTED]
        return [order.path, *order.inputs, *overdue]

    return inputs


rule order:
    output:
        layout.ORDER,
    params:
        lambda wildcards: json.dumps(orders(wildcards.study)[wildcards.name].settings),
    localrule: True
    shell:
        """rm -f "$(dirname {output:q})"/*; printf %s {params[0]:q} > {output:q}"""


rule scores:
    input:
        ordered("scores"),
    output:
        layout.SCORES,
        layout.SUMMARY,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/scores.py {input[0]:q} {output:q}"


rule significance:
    input:
        ordered("tests"),
    output:
        layout.TESTS,
    shell:
        "{PYTHON:q} {SCRIPTS:q}/significance.py {input[0]:q} {output:q}"
