from ._encoder import SoftEncoder

__all__ = ["SoftEncoder"]
