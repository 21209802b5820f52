"""What a metric's name says: its column, direction and scale, and the decisions that suit it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    # 1 if higher is better, and -1 if lower is.
    sign: int = 1
    scale: int = 1

    @property
    def column(self) -> str:
        """Its name in scores.csv."""
        return f"test_{self.name}"

    @property
    def unit(self) -> str:
        return "%" if self.scale == 100 else ""

    @property
    def balance(self) -> float | None:
        """How far decisions should favour a rare class; None if the metric ignores decisions.

        Accuracy is highest at 0, and mean recall at 1. Kappa and its like pay for false alarms
        too, and are highest in between.
        """
        kind, _, average = self.name.partition("_")
        if kind == "accuracy" or average == "micro" or self.name == "recall_weighted":
            return 0
        if kind in ("balanced", "recall"):
            return 1
        if kind in ("kappa", "f1", "jaccard", "matthews"):
            return 0 if average == "weighted" else 0.5
        return 0 if kind == "precision" or self.name.endswith("likelihood_ratio") else None


OWN = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", scale=100),
        Metric("balanced_accuracy", "balanced accuracy", scale=100),
        Metric("roc_auc", "AUC"),
        Metric("log_loss", "log loss", sign=-1),
        Metric("kappa", "kappa"),
        Metric("rmse", "RMSE", sign=-1),
        Metric("r2", "R²"),
    )
}
ALIASES = {
    "auc": "roc_auc",
    "roc_auc_ovr": "roc_auc",
    "cohen_kappa": "kappa",
    "neg_log_loss": "log_loss",
    "neg_root_mean_squared_error": "rmse",
}


def metric_named(name: str) -> Metric:
    """A name that is not ours is taken for a scikit-learn scorer's."""
    name = name.lower().replace("-", "_").replace(" ", "_")
    name = ALIASES.get(name, name)
    return OWN.get(name, Metric(name, name))
