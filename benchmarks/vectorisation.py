"""Shows which kernels compile to SIMD arithmetic on this machine.

It fits every public estimator with an empty cache, since Numba keeps no assembly for cached code,
and counts the packed instructions of each kernel and those it calls. As it compiles everything,
it also prints what each estimator's first fit costs.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from typing import Any

from measure import cpu_seconds

# Arithmetic on whole registers. Moves, and the xor that clears a register, do not count.
PACKED = re.compile(
    r"^\s+(v?(?:add|sub|mul|div|min|max|sqrt|fn?m(?:add|sub)\d+)p[sd]|v?p(?:add|sub|mul|min|max)\w+)"
    r"\s.*%([xyz])mm|^\s+(f?(?:add|sub|mul|div|min|max|mla)\w*)(?:\.|\s+v\d+\.)(2d|4s)",
    re.MULTILINE,
)
BITS = {"x": 128, "y": 256, "z": 512, "2d": 128, "4s": 128}


def kernels() -> dict[str, Any]:
    """The compiled kernels that Python calls. They release the GIL."""
    modules = [module for name, module in sys.modules.items() if name.startswith("softcut.")]
    return {
        f"{value.__module__.removeprefix('softcut.')}.{value.__name__}": value
        for module in modules
        for value in list(vars(module).values())
        if getattr(value, "targetoptions", {}).get("nogil") and value.signatures
    }


def main() -> None:
    from scaling import ESTIMATORS, fit_and_apply, make, table

    X, y = table(90, 5)
    print("| Estimator | First fit, after those above |\n|:--|--:|")
    for name in ESTIMATORS:
        make(name)  # imports
        print(f"| `{name}` | {cpu_seconds(lambda: fit_and_apply(name, X, y)):.1f} s |", flush=True)  # noqa: B023

    print("\n| Kernel | Packed instructions | Widest, bits | Commonest |\n|:--|--:|--:|:--|")
    scalar = []
    for name, kernel in sorted(kernels().items()):
        found = max((PACKED.findall(code) for code in kernel.inspect_asm().values()), key=len)
        if not found:
            scalar.append(f"`{name}`")
            continue
        common = Counter(x86 or arm for x86, _, arm, _ in found).most_common(3)
        widest = max(BITS[register or lanes] for _, register, _, lanes in found)
        print(f"| `{name}` | {len(found)} | {widest} | {', '.join(op for op, _ in common)} |")
    print(f"\nScalar: {', '.join(scalar)}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        main()
