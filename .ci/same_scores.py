"""Check that two runs have the same scores, timings apart: same_scores.py RESULTS RESULTS."""

import sys
from pathlib import Path

import pandas as pd


def read_scores(results: Path) -> pd.Series:
    files = {path.parent.name: path for path in sorted(results.glob("*/scores.csv"))}
    scores = pd.concat({name: pd.read_csv(path, dtype=str) for name, path in files.items()})
    scores = scores[~scores["metric"].str.endswith(("seconds", "time_ratio"))].droplevel(1)
    return scores.set_index(["dataset", "method", "split", "metric"], append=True)["value"]


if __name__ == "__main__":
    both = pd.concat([read_scores(Path(folder)) for folder in sys.argv[1:3]], axis=1)
    differing = both[both.iloc[:, 0] != both.iloc[:, 1]]
    if len(differing):
        sys.exit(f"{len(differing):,} of {len(both):,} scores differ:\n{differing}")
    print(f"All {len(both):,} scores are identical.")
