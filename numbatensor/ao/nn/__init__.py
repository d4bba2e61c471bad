"""The layers that quantisation makes."""

from . import quantized

__all__ = ["quantized"]
