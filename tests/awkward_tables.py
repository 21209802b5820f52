"""Tables that are hard to set."""

from softcut.report.tables import Column, Table, best, one_place

NAMES = [
    r"=a_b | <i>$5 & 10% #1 ~^\input{x} ^^M",
    '[first] *starred* `quoted` "twice" --flag\n\nnext',
    "Größe ą ð Ж 汉字 😀 e\u0301 \x00\x7f\u200b λ ≥",
    "W" * 150 + "ide",
]


def wide(n_methods, n_datasets, names=()):
    """Datasets in rows and methods in columns. No two cells are alike."""
    titles = [*names, *(f"FCM → Selection (ours) → Forest {k}" for k in range(n_methods))]
    methods = [Column(f"m{k}", titles[k], one_place) for k in range(n_methods)]
    rows = []
    for at, title in enumerate([*names, *(f"Dataset {k}" for k in range(n_datasets))]):
        row = {"title": title}
        for k in range(n_methods):
            row |= {f"m{k}": 100 + (at * n_methods + k) / 10, f"m{k}_sd": 10.5}
        rows.append(row | {"bold": best(row, methods)})
    return Table("Accuracy on each dataset", [Column("title", "Dataset"), *methods], rows, [*names])
