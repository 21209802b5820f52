"""A supervised encoding of a raw table, for learners that measure distances or add up inputs."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
