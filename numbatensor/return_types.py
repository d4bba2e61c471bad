"""The named tuples that functions return, as in `torch.return_types`."""

from typing import Any as _Any

from ._generated import functions as _functions  # noqa: F401 (each op names its own results)
from ._generated import linalg as _linalg  # noqa: F401
from ._ops.results import NAMED as _NAMED

__all__ = sorted(_NAMED)
globals().update(_NAMED)


def __getattr__(name: str) -> type[_Any]:
    """This tells type checkers what the members are."""
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
