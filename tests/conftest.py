"""The order of the test files, which keeps two workers busy to the end."""

import gc

# The smoke DAG compiles the kernels. Meanwhile the other worker has files that need few of them,
# or both would compile the same ones. The longest files follow, so that short ones end the run.
FIRST = (
    "tests/workflow/test_smoke.py",
    "tests/study/test_changes.py",
    "tests/tabular/",
    "tests/report/",
    "tests/partition/",
    "tests/cli/test_reproduce.py",
    "tests/cli/test_compare.py",
    "tests/study/",
    "tests/evaluation/",
    "tests/workflow/",
    "tests/test_",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(start) for start in FIRST])


def pytest_configure():
    """Each search for garbage visits the whole scientific stack, so let there be few."""
    gc.set_threshold(50_000)
