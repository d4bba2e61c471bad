"""Of `torch.backends` there are only `mha` and `mps`."""

from . import mha, mps

__all__ = ["mha", "mps"]
