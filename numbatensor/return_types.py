"""The named tuples that functions return, as in `torch.return_types`."""

from typing import Any as _Any

from ._ops import load_all as _load_all
from ._ops.results import NAMED as _NAMED

_load_all()  # each op names its own results
__all__ = sorted(_NAMED)
globals().update(_NAMED)


def __getattr__(name: str) -> type[_Any]:
    """This tells type checkers what the members are."""
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
