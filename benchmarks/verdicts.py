"""How often verdicts err, and how often two runs agree, on made-up scores."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

sys.path[:0] = [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/study")]
from test_claims import PARAMS, judged, made_up  # noqa: E402

NOISE, PAIRS = 4, 100
EDGES = {"lead": 0.5, "equivalence": 2, "level": -2, "count": 0}

rng, tally = np.random.default_rng(0), Counter()
for rule in [*PARAMS, *(f"edge:{name}" for name in EDGES)]:
    name, found = rule.removeprefix("edge:"), Counter()
    for _ in range(PAIRS):
        datasets = [f"d{k}" for k in range(rng.integers(2, 11))]
        size = {"count": int(rng.choice([8, 12, 16])), "splits": rng.integers(3, 6)}
        truth, swing = rng.uniform(-8, 8), rng.choice([0, 1, 4])
        if rule != name:
            truth, swing = EDGES[name], 0

        def gain(options, _, truth=truth, swing=swing):
            return truth + swing * (0.5 if options["b"] == "b0" else -0.5)

        runs = (
            made_up(gain, seed, noise=NOISE, datasets=datasets, **size) for seed in rng.spawn(2)
        )
        rows = [judged(name, readings, {"datasets": datasets}) for readings in runs]
        verdicts = [row["verdict"] for row in rows]
        found["agree"] += verdicts[0] == verdicts[1]
        found["flip"] += set(verdicts) == {"reproduced", "not reproduced"}
        found["firm runs"] += sum(verdict != "inconclusive" for verdict in verdicts)
        innocent = {"a", "c", "d"} | (set() if swing else {"b"})
        found["runs that blame wrongly"] += sum(row["deciding_choice"] in innocent for row in rows)
    print(f"{rule:20}", dict(found))
    if rule == name:
        tally.update(found)
print(f"Of {PAIRS * len(PARAMS)} pairs with a random truth:", dict(tally))
