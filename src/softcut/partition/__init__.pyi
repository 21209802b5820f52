from ._consumer import check_partitioner, obtain_partition
from ._memberships import Memberships
from ._partition import Partition, branch_shares, set_codes, sparse_memberships
from ._partitioner import Partitioner
from ._plot import wide_fonts
from ._sets import WHOLE_LINE, around_cuts
from ._transformer import PartitionTransformer

__all__ = [
    "WHOLE_LINE",
    "Memberships",
    "Partition",
    "PartitionTransformer",
    "Partitioner",
    "around_cuts",
    "branch_shares",
    "check_partitioner",
    "obtain_partition",
    "set_codes",
    "sparse_memberships",
    "wide_fonts",
]
