"""Scatters, and the check of indices that must come before one.

`run_into(scatter, target, source, index)` writes to the places that an int64 index gives, and
combines each element with the one that is there. The source is a tensor of the target's dtype, or
the bytes of one element. The indices must be in range: `CheckIndices` says whether they are.
"""

from typing import NamedTuple

from ..._core.arguments import Ints, wrap_dim
from ..._core.layout import NUMBER, Layout
from ..._scalar.op import Op
from ..errors import BadIndex
from ..spec import Spec


class ScatterElements(NamedTuple):
    """The reverse of `Gather`: each index places one element."""

    op: str
    """The name for errors to give."""
    combine: Op
    dim: int

    def check(self, target: Spec, source: Spec, index: Spec) -> None:
        dim = wrap_dim(self.dim, target.layout.ndim, self.op)
        sizes = target.layout.shape or (1,)
        shape = index.layout.shape or (1,)
        given = shape if source.layout is NUMBER else source.layout.shape or (1,)
        fits = len(shape) == len(sizes) == len(given)
        for other, size in enumerate(shape if fits else ()):
            fits = fits and size <= given[other] and (size <= sizes[other] or other == dim)
        if index.layout.numel and not fits:
            raise RuntimeError(
                f"{self.op}(): Expected index {list(index.shape)} to have the dimensions of self "
                f"{list(sizes)}, and to be no larger than src {list(given)} or, apart from "
                f"dimension {dim}, than self"
            )

    def written(self, target: Ints, dim: int, index: Layout) -> tuple[Ints, Ints]:
        """The shape of what is written, and the index's strides over that."""
        return index.shape or (1,), index.strides


class ScatterSlices(NamedTuple):
    """The reverse of `IndexSelect`: each index places a whole slice."""

    op: str
    combine: Op
    dim: int

    def check(self, target: Spec, source: Spec, index: Spec) -> None:
        dim = wrap_dim(self.dim, target.layout.ndim, self.op)
        sizes = target.layout.shape or (1,)
        shape = sizes[:dim] + (index.layout.numel,) + sizes[dim + 1 :]
        if index.layout.ndim > 1:
            raise BadIndex(
                f"{self.op}(): Index is supposed to be a vector, got {list(index.shape)}"
            )
        if source.layout is not NUMBER and (source.layout.shape or (1,)) != shape:
            raise BadIndex(
                f"{self.op}(): for {index.numel} indices into dimension {dim} of {list(sizes)}, "
                f"the source must have the shape {list(shape)}, got {list(source.shape)}"
            )

    def written(self, target: Ints, dim: int, index: Layout) -> tuple[Ints, Ints]:
        """The shape of what is written, and the index's strides over that."""
        after = target[dim + 1 :]
        return target[:dim] + (index.numel,) + after, (index.strides or (0,)) + (0,) * len(after)


Scatter = ScatterElements | ScatterSlices


class CopyAndScatter(NamedTuple):
    """`run_flat(CopyAndScatter(...), out, input, source, index, input_length, source_length)`.

    It is a copy of contiguous rows, with `ScatterElements` along each. The source and the index
    have one shape, and a row for each of the input's. It fails for an index out of range.
    """

    op: str
    combine: Op


class CheckIndices(NamedTuple):
    """`run_into(CheckIndices(), index, size)` fails unless int64 indices are from 0 up to `size`.

    It writes nothing. `run_flat` serves for a contiguous index.
    """
