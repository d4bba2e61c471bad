"""`DataParallel`, the wrapper from which the keys of many checkpoints begin with `module.`."""

from .data_parallel import DataParallel

__all__ = ["DataParallel"]
