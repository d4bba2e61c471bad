"""Quantised layers. There are only `dynamic` ones, which take floats and give floats."""

from . import dynamic

__all__ = ["dynamic"]
