"""Crisp partitions: column by column, or by rough sets over the whole table."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
