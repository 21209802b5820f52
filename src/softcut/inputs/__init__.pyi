from ._estimator import TableClassifier, TableEstimator, code_classes, read_classes
from ._imprecise import FuzzyNumber
from ._limits import check_output_size, check_training_size
from ._parameters import check_choice, check_integer, check_real, check_verbose, make_generator
from ._spelling import slips
from ._table import Category, Columns, Table, as_frame, is_ordered, learn_columns, read_table
from ._target import TASKS, is_regression, read_numbers
from ._weights import ClassWeight, check_class_weight, read_weights, weigh_classes
from ._wild import find_bulk, is_wild, quantile

__all__ = [
    "TASKS",
    "Category",
    "ClassWeight",
    "Columns",
    "FuzzyNumber",
    "Table",
    "TableClassifier",
    "TableEstimator",
    "as_frame",
    "check_choice",
    "check_class_weight",
    "check_integer",
    "check_output_size",
    "check_real",
    "check_training_size",
    "check_verbose",
    "code_classes",
    "find_bulk",
    "is_ordered",
    "is_regression",
    "is_wild",
    "learn_columns",
    "make_generator",
    "quantile",
    "read_classes",
    "read_numbers",
    "read_table",
    "read_weights",
    "slips",
    "weigh_classes",
]
