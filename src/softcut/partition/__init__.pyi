from ._consumer import check_partitioner, obtain_partition
from ._counts import count_bins, with_woe
from ._drawing import (
    COLOURS,
    GREY,
    NotebookFigure,
    add_legend,
    fit_axis,
    name_ticks,
    plain_text,
    shortened,
    wide_fonts,
)
from ._encodings import n_bins
from ._event import ask_for_event, event_position
from ._layout import branch_shares, missing_cells, set_codes, sparse_memberships, special_labels
from ._memberships import Memberships
from ._partition import Partition
from ._partitioner import Partitioner
from ._sets import WHOLE_LINE, around_cuts
from ._transformer import PartitionTransformer
from ._woe import check_two_classes, credibility, information_values, observed_woe

__all__ = [
    "COLOURS",
    "GREY",
    "WHOLE_LINE",
    "Memberships",
    "NotebookFigure",
    "Partition",
    "PartitionTransformer",
    "Partitioner",
    "add_legend",
    "around_cuts",
    "ask_for_event",
    "branch_shares",
    "check_partitioner",
    "check_two_classes",
    "count_bins",
    "credibility",
    "event_position",
    "fit_axis",
    "information_values",
    "missing_cells",
    "n_bins",
    "name_ticks",
    "observed_woe",
    "obtain_partition",
    "plain_text",
    "set_codes",
    "shortened",
    "sparse_memberships",
    "special_labels",
    "wide_fonts",
    "with_woe",
]
