"""Resizing: along each spatial dimension, an output is a weighted sum of neighbouring inputs."""

from typing import NamedTuple

from ..._core import formats
from ..spec import Spec, traced
from .weights import ResizeAxis


@traced("axes")
class Resize(NamedTuple):
    """Resize a batch of floats or bytes. `interpolate` has checked the axes against its shape."""

    axes: tuple[ResizeAxis, ...]
    """One for each dimension after the batch and the channels."""
    dims: tuple[int, ...]
    """The dimensions that change, at least one, in the order in which to resample them. The order
    shows in the result only for bytes, which are rounded after each."""
    format: formats.memory_format
    """The result's."""

    def results(self, input: Spec) -> tuple[Spec]:
        shape = input.shape[:2] + tuple([axis.output_size for axis in self.axes])
        return (Spec(input.ttype, formats.in_format(shape, self.format, "interpolate")),)
