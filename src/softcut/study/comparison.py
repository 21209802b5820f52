"""`Comparison`, under the name by which the first manual showed it."""

from softcut.evaluation.comparison import Comparison as Comparison
