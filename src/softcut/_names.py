"""Keeps names apart, in users' files and in outputs alike."""

from collections import Counter
from collections.abc import Sequence


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with ' (2)', ' (3)' and so on after those that repeat an earlier one."""
    result, taken, seen = list(names), set(names), Counter[str]()
    if len(taken) == len(names):
        return result
    for position, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            result[position] = f"{name} ({seen[name]})"
            taken.add(result[position])
    return result
