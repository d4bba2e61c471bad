"""The implementations of gathers, scatters and masks, which have a file each."""

from . import gather_plan, mask_plan, scatter_plan  # noqa: F401
