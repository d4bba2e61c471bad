"""`layout_info`: how a tensor lies in its storage, as text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from operator import mul

from ..._core import formats
from ..._core.arguments import Ints
from ..._core.layout import strided
from ..._core.overlap import extent
from ..._tensor.tensor import Tensor
from ..declaration import method

_MOST_DRAWN = 64
"""Elements of the tensor, and places of the storage."""
_MARGIN, _WIDTH = 12, 80


@dataclass(frozen=True, repr=False)
class LayoutInfo:
    """What `Tensor.layout_info` gives. It prints as a table, with a drawing of a small tensor."""

    shape: Ints
    strides: Ints
    offset: int
    contiguous: bool
    storage_size: int
    """Like the strides and the offset, it counts elements."""

    def __repr__(self) -> str:
        rows = [
            ("shape", str(self.shape)),
            ("strides", str(self.strides)),
            ("offset", f"{self.offset}, in a storage of {self.storage_size}"),
            ("contiguous", self._verdict()),
            *self._drawing(),
        ]
        return "\n".join(f"{label:<{_MARGIN}}{text}".rstrip() for label, text in rows)

    def _verdict(self) -> str:
        layout = strided(self.shape, self.strides)
        if self.contiguous:
            return "yes"
        for format in (formats.channels_last, formats.channels_last_3d):
            if formats.has_format(layout, format):
                return f"only as {format._name}"
        if formats.is_dense(layout):
            return "no: the dimensions are in another order"
        if any(stride < 0 and size > 1 for size, stride in zip(self.shape, self.strides)):
            return "no: a dimension runs backward"
        low, high = extent(layout)
        repeats = high - low < layout.numel or (0, True) in zip(
            self.strides, [size > 1 for size in self.shape]
        )
        return "no: elements share places" if repeats else "no: it has gaps"

    def _drawing(self) -> Iterator[tuple[str, str]]:
        """Under each place of the storage, the indices of the elements that lie there."""
        layout = strided(self.shape, self.strides)
        places = range(self.storage_size)
        if len(places) > _MOST_DRAWN:
            places = range(*[self.offset + end for end in extent(layout)])
        if not 0 < layout.numel <= _MOST_DRAWN or len(places) > _MOST_DRAWN:
            return
        found = defaultdict(list)
        for index in product(*map(range, self.shape)):
            place = self.offset + sum(map(mul, index, self.strides))
            found[place].append(",".join(map(str, index)) or "()")
        columns = [[str(place), *found.get(place, ["."])] for place in places]
        width = max(len(cell) for column in columns for cell in column) + 2
        across = max((_WIDTH - _MARGIN) // width, 1)
        for first in range(0, len(columns), across):
            shown = columns[first : first + across]
            for line in range(max(map(len, shown))):
                cells = [column[line] if line < len(column) else "" for column in shown]
                label = ("storage", "index", "")[min(line, 2)]
                yield label, "".join(cell.ljust(width) for cell in cells)


LayoutInfo.__module__ = "numbatensor"


@method
def layout_info(self: Tensor) -> LayoutInfo:
    """The shape, strides, offset and contiguity, and where a small tensor's elements lie."""
    layout, size = self._layout, self._storage.nbytes // self._type.width
    return LayoutInfo(
        layout.shape, layout.strides, self.storage_offset(), layout.is_contiguous, size
    )
