"""Of `torch.backends` there is only `mps`."""

from . import mps

__all__ = ["mps"]
