"""What the dispatcher asks of a device."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from .._core.arguments import Ints
from .._core.devices import device
from .._core.dtypes import dtype
from .._core.layout import Layout
from .._planner.nest import Nest
from .._scalar.op import Op, TypedOp
from .._scalar.reductions import TypedReduction
from .windows import Slide

Array = np.ndarray[Any, Any]

Launch = Callable[..., int]
"""`launch(count, out, *inputs)` runs what was prepared, over `count` output elements.

An operand is the address of its first element; a scalar input is its bytes. The result is the
output's address, or 0 if an index was out of range.
"""
Prepare = Callable[[Nest], Launch]
"""The rest of a plan, once its types are known. Only this part runs for each new shape."""


class Taps(NamedTuple):
    """What a plan needs to know of a table for `prepare_resample`."""

    taps: int
    shift: int
    words: int
    """In an entry."""
    steepest: int
    """The most by which the first index grows from an entry to the next. It never falls."""


class Storage(Protocol):
    """A block of memory that tensors view. It lives as long as they refer to it."""

    @property
    def address(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def writable(self) -> bool: ...


class Backend(Protocol):
    device: device
    inline_bytes: int
    """A result up to this size is an `InlineStorage`, which a launch takes for an address."""
    fuse_from: int
    """`compile` runs an op on fewer elements at once, since recording it would cost more."""

    def allocate(self, nbytes: int) -> Storage:
        """Uninitialised memory."""

    def receive(self, dst: int, source: "Backend", src: int, nbytes: int) -> None:
        """Copy bytes here from another device."""

    def download(self, dst: int, src: int, nbytes: int) -> None:
        """Copy bytes from here to the host."""

    def read(self, address: int, nbytes: int) -> Any:
        """A buffer that starts with the bytes of one element."""

    def write(self, address: int, element: bytes) -> None:
        """Store one element."""

    def prepare(self, typed: TypedOp) -> Prepare:
        """An elementwise op, copy or cast."""

    def prepare_flat(self, typed: TypedOp, strides: Ints) -> Launch:
        """The same without a plan, for any count: each operand's stride is 1 or 0."""

    def prepare_gather(self, width: int, index_width: int) -> Prepare:
        """An indexed gather, planned over the output, the source and the index.

        A fourth operand holds the indexed dimension's size and its step in bytes, as two int64.
        """

    def prepare_cat(
        self, width: int, rows: int, pieces: Sequence[int], steps: Sequence[int]
    ) -> Launch:
        """A concatenation: each input gives `pieces[k]` bytes to every row of a contiguous output,
        from rows that are `steps[k]` bytes apart."""

    def count_true(self, mask: int, count: int) -> int:
        """How many of a contiguous mask's elements are true. It has at least one element."""

    def select_true(
        self, mask: int, count: int, source: int, width: int
    ) -> tuple[Storage, int, int]:
        """The elements of a contiguous source at those places, their address and their number.

        With a width of 0 there is no source, and they are the places themselves, as int64.
        """

    def prepare_reduction(self, typed: TypedReduction) -> Callable[[Nest], Launch | None]:
        """A reduction, scan or softmax. A device may have no kernel for the last, and give None."""

    def prepare_scatter(self, op: Op, of: dtype, nest: Nest, size: int, step: int) -> Launch:
        """The reverse of a gather, planned over the target, the source and int64 indices.

        Each index counts `step` elements, and is known to be below `size`. The target's element
        becomes `op` of itself and the source's, or with `COPY` just the source's.
        """

    def prepare_resample(self, of: dtype, nest: Nest, taps: int, step: int, shift: int) -> Launch:
        """Weighted sums of neighbours, planned over the output, the source and a table.

        An entry of the table is the int64 index of the first of `taps` elements, which lie `step`
        apart, and then their weights. Those of uint8 are int32, with `shift` fractional bits.
        An element whose weight is 0 is left out, even if it is NaN or infinite.
        """

    def prepare_pool(
        self, of: dtype, join: str, slides: Sequence[Slide], layout: Layout, source: Layout
    ) -> Launch:
        """The "mean", "max" or "argmax" of each window of a batch of volumes.

        The output is contiguous or channels-last. A third operand, in the same layout, receives
        the int64 index of each "argmax" within its channel; the other joins ignore it.
        """
