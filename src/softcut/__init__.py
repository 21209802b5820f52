"""Fuzzy and rough-set data preprocessing for scikit-learn."""

import lazy_loader

# The public names are listed in __init__.pyi. They load on first use, so that a workflow job
# which only downloads or draws does not pay for scikit-learn and Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
