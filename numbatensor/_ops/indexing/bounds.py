"""Check the values of indices. Kernels that write trust them."""

from ..._core import dtypes
from ..._core.layout import strided
from ..._dispatch.elementwise import apply_all
from ..._dispatch.host import item, values
from ..._dispatch.reducing import run_reduce
from ..._dispatch.runner import run_flat, run_into
from ..._primitives.errors import BadIndex, UnusableValue
from ..._primitives.indexing.scatter import CheckIndices
from ..._primitives.reduction import Reducer
from ..._primitives.spec import decomposes
from ..._scalar.reductions import MAX
from ..._scalar.table import ADD_OFFSET
from ..._tensor.tensor import Tensor, assemble

_CHECK_INDICES = CheckIndices()
_HIGHEST = Reducer("amax", MAX)


def all_below(index: Tensor, size: int) -> bool:
    """Whether every element of an int64 tensor is from 0 up to `size`."""
    try:
        (run_flat if index._layout.is_standard else run_into)(_CHECK_INDICES, index, size)
    except UnusableValue:
        return False
    return True


@decomposes(CheckIndices)
def _check_highest(_: CheckIndices, index: Tensor, size: int) -> Tensor:
    layout = index._layout
    if 0 in layout.strides:  # an expanded dimension is read once, however long it is
        dims = zip(layout.shape, layout.strides)
        layout = strided(
            tuple([length if stride else 1 for length, stride in dims]), layout.strides
        )
    # Seen as unsigned, a negative index is a huge one.
    unsigned = assemble(index._storage, index._address, layout, index._type.siblings[dtypes.uint64])
    if item(run_reduce(_HIGHEST, unsigned, None, False)) >= size:
        raise UnusableValue("an index is out of range")
    return index


def check_range(op: str, index: Tensor, dim: int, size: int, *, negatives: bool) -> None:
    """Raise for an index out of range, naming it. It is slow: call it on suspicion."""
    indices = values(index)
    lowest = -size if negatives else 0
    for value in (indices.min(), indices.max()) if indices.size else ():
        if not lowest <= value < size:
            raise BadIndex(
                f"{op}(): index {value} is out of bounds for dimension {dim} with size {size}"
            )


def wrap_indices(op: str, index: Tensor, dim: int, size: int) -> Tensor:
    """Check int64 indices that may count from the end, and give them counted from the start."""
    return index if all_below(index, size) else wrap_negatives(op, index, dim, size)


def wrap_negatives(op: str, index: Tensor, dim: int, size: int) -> Tensor:
    """`wrap_indices` as a new tensor, for indices of which some are known to be out of range."""
    result = apply_all(ADD_OFFSET, None, 0, index, size, 1)
    if not all_below(result, size):
        check_range(op, index, dim, size, negatives=True)
    return result
