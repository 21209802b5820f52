"""See softcut.report.ranking.tables."""

from softcut.report.ranking.tables import *  # noqa: F403
