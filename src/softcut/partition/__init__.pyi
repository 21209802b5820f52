from ._consumer import check_partitioner, obtain_partition
from ._counts import with_woe
from ._encodings import n_bins
from ._layout import branch_shares, set_codes, sparse_memberships
from ._memberships import Memberships
from ._partition import Partition
from ._partitioner import Partitioner
from ._plot import COLOURS, NotebookFigure, plain_text, wide_fonts
from ._queries import sql_memberships
from ._sets import WHOLE_LINE, around_cuts
from ._transformer import PartitionTransformer
from ._woe import check_two_classes, credibility, information_values, observed_woe

__all__ = [
    "COLOURS",
    "WHOLE_LINE",
    "Memberships",
    "NotebookFigure",
    "Partition",
    "PartitionTransformer",
    "Partitioner",
    "around_cuts",
    "branch_shares",
    "check_partitioner",
    "check_two_classes",
    "credibility",
    "information_values",
    "n_bins",
    "observed_woe",
    "obtain_partition",
    "plain_text",
    "set_codes",
    "sparse_memberships",
    "sql_memberships",
    "wide_fonts",
    "with_woe",
]
