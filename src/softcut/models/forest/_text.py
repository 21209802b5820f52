"""A fuzzy tree as indented text."""

import math
from collections.abc import Sequence

import numpy as np

from softcut._decimals import cuts_between, exact_text
from softcut.inputs import Columns
from softcut.models.forest._arrays import BinaryTrees, Cells
from softcut.models.forest._multiway import MultiwayTrees
from softcut.models.forest._readers import BoundaryReader, NumberReader, SetReader
from softcut.models.forest._routing import BOUNDARY, GROUP, LEAF, NUMBER, SUM

Reader = SetReader | BoundaryReader | NumberReader


def shorten_crisp_cuts(tree: BinaryTrees, cells: Cells, reader: NumberReader) -> None:
    """Round cuts such as 1.2999999999999998, moving none past a training value."""
    nodes = tree.nodes
    crisp = (nodes["kind"] == NUMBER) & (nodes["half_width"] == 0) & np.isfinite(nodes["cut"])
    for column in np.unique(nodes["column"][crisp]):
        chosen, exponent = crisp & (nodes["column"] == column), reader.exponents[column]
        values = np.sort(np.ldexp(cells.values[column], exponent))
        cuts = np.ldexp(nodes["cut"][chosen], exponent)
        above = values.searchsorted(cuts, side="right")
        short = cuts_between(values[above - 1], values[above], cuts)
        nodes["cut"][chosen] = np.ldexp(short, -exponent)


def tree_text(
    tree: MultiwayTrees | BinaryTrees, reader: Reader, columns: Columns, classes: Sequence[object]
) -> str:
    # Not recursive, since a tree may be deeper than Python's stack.
    lines, waiting = [], [(int(tree.roots[0]), "", -1)]
    while waiting:
        node, test, depth = waiting.pop()
        if isinstance(tree, BinaryTrees):
            branches = _binary_branches(tree, node, reader, columns)
        else:
            branches = _multiway_branches(tree, node, reader, columns)
        if not branches:
            top, share = _top_class(tree, node)
            test += f"{': ' if test else ''}{classes[top]} ({share:.0%})"
        if test:
            lines.append("|   " * depth + test)
        waiting += [(child, text, depth + 1) for child, text in reversed(branches)]
    return "\n".join(lines)


def _top_class(tree: MultiwayTrees | BinaryTrees, leaf: int) -> tuple[int, float]:
    if isinstance(tree, MultiwayTrees):
        return int(tree.shares[leaf].argmax()), tree.shares[leaf].max()
    terms = tree.terms_of(leaf)
    return terms["index"][terms["weight"].argmax()], terms["weight"].max()


def _multiway_branches(
    tree: MultiwayTrees, node: int, reader: Reader, columns: Columns
) -> list[tuple[int, str]]:
    assert isinstance(reader, SetReader)
    first, n_children = int(tree.nodes[node]["first_child"]), int(tree.nodes[node]["n_children"])
    if not n_children:
        return []
    column = int(reader.usable[tree.nodes[node]["column"]])
    labels = reader.partition.labels(column)
    return [
        (child, f"{columns.name(column)} is {labels[tree.nodes[child]['branch']]}")
        for child in range(first, first + n_children)
    ]


def _binary_branches(
    tree: BinaryTrees, node: int, reader: Reader, columns: Columns
) -> list[tuple[int, str]]:
    split = tree.nodes[node]
    if split["kind"] == LEAF:
        return []
    terms, children = tree.terms_of(node), (int(split["left"]), int(split["right"]))
    column = int(reader.usable[split["column"]])
    name, cut, half_width = columns.name(column), split["cut"], split["half_width"]
    if np.isinf(cut):
        return [(children[0], f"{name} is known"), (children[1], f"{name} is missing")]
    if split["kind"] == GROUP:
        categories = columns.categories[column] or ()
        if isinstance(reader, BoundaryReader):
            categories = tuple(
                ", ".join(map(str, g)) for g in reader.partition.groups(column) or ()
            )
        groups = (terms["index"][terms["weight"] == share] for share in (1, 0))
        tests = [f"{name} in {{{', '.join(str(categories[i]) for i in g)}}}" for g in groups]
    elif split["kind"] == BOUNDARY:
        assert isinstance(reader, BoundaryReader)
        lower, upper = reader.partition.sets(column)[int(cut) : int(cut) + 2]
        start, end = min(lower[2], upper[0]), max(lower[3], upper[1])
        tests = _threshold(name, start / 2 + end / 2, end / 2 - start / 2)
    else:
        assert isinstance(reader, NumberReader)
        exponents = reader.exponents.ravel()
        if split["kind"] == SUM:
            name = " + ".join(
                f"{np.ldexp(weight, -exponents[i]):.4g} × ({columns.name(reader.usable[i])} - "
                f"{_number(*np.ldexp([centre, 1 / abs(weight)], exponents[i]))})"
                for weight, centre, i in terms[terms["weight"] != 0].tolist()
            )
            name = name.replace("+ -", "- ").replace("- -", "+ ")
        else:
            cut, half_width = np.ldexp([cut, half_width], exponents[split["column"]])
        tests = _threshold(name, cut, half_width)
    if split["missing"] in (0, 1):
        tests[1 - int(split["missing"])] += " or missing"
    return list(zip(children, tests, strict=True))


def _threshold(name: str, cut: float, half_width: float) -> list[str]:
    where = f"{_number(cut, half_width)} ± {half_width:.3g}" if half_width else exact_text(cut)
    return [f"{name} <= {where}", f"{name} > {where}"]


def _number(value: float, scale: float) -> str:
    """Enough digits to place `value` to about a hundredth of `scale`, even in a timestamp."""
    digits = 3 + math.log10(abs(value)) - math.log10(scale) if value and scale else 15
    return f"{value:.{min(max(math.ceil(digits), 4), 17)}g}"
