"""The point at which the user's code called into the package."""

import sys
import warnings
from types import FrameType


def entry() -> tuple[FrameType, int]:
    """The package's outermost frame, and how many calls above this function's caller it is."""
    frame, depth = sys._getframe(1), 0
    while (above := frame.f_back) and above.f_globals.get("__name__", "").startswith(
        "numbatensor."
    ):
        frame, depth = above, depth + 1
    return frame, depth


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=entry()[1] + 2)
