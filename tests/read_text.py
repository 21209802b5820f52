"""Works out a row's prediction from the printed text of rules or a scorecard, as a person would."""

import json
import math
import re

import pandas as pd

NAME = r'"(?:[^"\\]|\\.)*"|[^",:]+?'
NUMBER = r"[-+]?[\d.]+(?:e[-+]?\d+)?"


def unquoted(name):
    return json.loads(name) if name.startswith('"') else name


def names(text):
    return [
        unquoted(each) for each in re.findall(rf"({NAME})(?:, |$)", text.removeprefix("one of "))
    ]


def amounts(text):
    """By class, or under None if there is only one."""
    pairs = re.findall(rf"({NAME}): ({NUMBER})(?:, |$)", text)
    return {unquoted(name): float(value) for name, value in pairs} or {None: float(text)}


def evaluate(text, row):
    """A quantity, or each class's probability."""
    row = {name: None if pd.isna(value) else value for name, value in row.items()}
    scores = amounts(re.search(r"starts? at (.*)\.$", text, re.MULTILINE)[1])
    for degree, effects in [*rules(text, row), *curves(text, row)]:
        for name, effect in effects.items():
            scores[name] += degree * effect
    if two := re.match(rf"The log-odds of ({NAME}), against ({NAME}), start", text):
        scores = {unquoted(two[1]): scores[None], unquoted(two[2]): 0}
    if None in scores:
        return scores[None]
    return {
        name: 1 / sum(math.exp(s - own) for s in scores.values()) for name, own in scores.items()
    }


def rules(text, row):
    filled = dict(row)
    for listed in re.findall(r"^Missing numbers count as: (.*)\.$", text, re.MULTILINE):
        for name, value in re.findall(rf"({NAME}) = ({NUMBER})(?:, |$)", listed):
            if row[unquoted(name)] is None:
                filled[unquoted(name)] = float(value)
    for found in re.findall(
        rf"^Any ({NAME}) other than ({NAME}) counts as ({NAME})\.$", text, re.M
    ):
        name, named, other = map(unquoted, found)
        filled[name] = named if str(row[name]) == named else other
    for premise, effects in re.findall(r"^IF (.*) THEN (.*) \(covers .*%\)$", text, re.MULTILINE):
        degree = 1
        for name, phrase in re.findall(
            rf'({NAME}) is ((?:"(?:[^"\\]|\\.)*"|[^"])+?)(?: AND |$)', premise
        ):
            if phrase in ("missing", "known"):
                degree *= (row[unquoted(name)] is None) == (phrase == "missing")
            else:
                degree *= holds(phrase, filled[unquoted(name)])
        yield degree, amounts(effects)


def holds(phrase, x):
    numbers = [float(each) for each in re.findall(rf"(?<= ){NUMBER}", phrase)]
    match re.sub(rf"(?<= ){NUMBER}", "#", phrase), numbers:
        case "above #", [cut]:
            return x > cut
        case "at most #", [cut]:
            return x <= cut
        case "at least # (rising from #)", [b, a]:
            slopes = [(x - a) / (b - a)]
        case "at most # (fading by #)", [c, d]:
            slopes = [(d - x) / (d - c)]
        case "about # (within # to #)" | "from # to # (within # to #)", [*core, a, d]:
            slopes = [(x - a) / (core[0] - a), (d - x) / (d - core[-1])]
        case _:
            is_listed = x is not None and str(x) in names(phrase.removeprefix("not "))
            return is_listed != phrase.startswith("not ")
    return max(0, min(1, *slopes))


def curves(text, row):
    for block in text.split("\n\n")[1:]:
        name, *lines = block.split("\n")
        *sets, (last, missing) = (re.split("  +", line.strip()) for line in lines)
        x = row[unquoted(name)]
        if x is None:
            yield 1, amounts(missing)
        elif last == "missing or other":
            yield 1, amounts(next((p for label, p in sets if str(x) in names(label)), missing))
        else:
            yield from between(sets, x)


def between(sets, x):
    before = None
    for label, points in sets:
        numbers = [float(each) for each in re.findall(rf"(?<![^ ]){NUMBER}", label)] or [math.inf]
        is_last = label.startswith(("at least", "above")) and len(numbers) == 1
        if before and x < numbers[0]:
            along = (x - before[0]) / (numbers[0] - before[0])
            return [(1 - along, amounts(before[1])), (along, amounts(points))]
        if is_last or x <= numbers[-1]:
            return [(1, amounts(points))]
        before = numbers[-1], points
    raise AssertionError(f"No line covers {x}.")
