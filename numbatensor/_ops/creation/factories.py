"""New tensors of a given size, or of another tensor's."""

from ..._core import formats, views
from ..._core.arguments import Ints
from ..._core.dtypes import dtype as DType
from ..._core.formats import like
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import Layout, row_major, strided
from ..._core.numbers import Number, pack_checked
from ..._core.overlap import extent
from ..._core.promotion import number_dtype
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import fill, from_bytes
from ..._dispatch.filling import full_of
from ..._dispatch.outputs import write_out
from ..._tensor.tensor import Tensor, allocate, relaid, view_of
from ..arguments import Like, New, Shape
from ..declaration import function, method
from ..tensor.modes import uninitialised


def filled(name: str, layout: Layout, ttype: TensorType, value: Number) -> Tensor:
    """A new tensor of one value, in a dense layout."""
    element = pack_checked(name, value, ttype.dtype, layout.numel == 1)
    return full_of(element, layout, ttype) if layout.numel else allocate(layout, ttype)


@function
def empty(
    size: Shape, *, ttype: New, out: Tensor | None = None, memory_format: MemoryFormat | None = None
) -> Tensor:
    """A tensor whose elements are not initialised."""
    layout = row_major(size)
    if memory_format is not None:
        layout = formats.in_format(size, memory_format, "empty")
    if out is None:
        return uninitialised(allocate(layout, ttype))
    return write_out(out, layout, "empty", uninitialised)


@function(out="copy")
def zeros(size: Shape, *, ttype: New) -> Tensor:
    """A tensor of zeros."""
    return filled("zeros", row_major(size), ttype, 0)


@function(out="copy")
def ones(size: Shape, *, ttype: New) -> Tensor:
    """A tensor of ones."""
    return filled("ones", row_major(size), ttype, 1)


@function(out="copy")
def full(size: Ints, fill_value: Number, *, ttype: New, dtype: DType | None) -> Tensor:
    """A tensor of one value, whose type gives the dtype unless that is named."""
    of = dtype or number_dtype(type(fill_value))
    return filled("full", row_major(size), ttype.siblings[of], fill_value)


@function
def scalar_tensor(s: Number, *, ttype: New) -> Tensor:
    """A 0-d tensor, of the default dtype unless another is named."""
    return filled("scalar_tensor", row_major(()), ttype, s)


@function(out="copy")
def eye(n: int, m: int | None = None, *, ttype: New) -> Tensor:
    """A matrix with ones on its diagonal and zeros elsewhere."""
    m = n if m is None else m
    layout = row_major((n, m))
    one = pack_checked("eye", 1, ttype.dtype)
    if 0 < (nbytes := layout.numel * ttype.width) <= ttype.inline_bytes:
        diagonal = bytes(m * ttype.width).join([one] * min(n, m))
        return from_bytes(diagonal.ljust(nbytes, b"\0"), layout, ttype.dtype)
    result = filled("eye", layout, ttype, 0)
    if n and m:
        fill(view_of(result, strided((min(n, m),), (m + 1,))), one)
    return result


@function
def empty_strided(size: Ints, stride: Ints, *, ttype: New) -> Tensor:
    """An uninitialised tensor with these strides."""
    layout = views.as_strided(size, stride)
    return relaid(uninitialised(allocate(row_major((extent(layout)[1],)), ttype)), layout)


@function
def empty_permuted(size: Ints, physical_layout: Ints, *, ttype: New) -> Tensor:
    """An uninitialised tensor whose dimensions lie in memory in this order, the slowest first."""
    if sorted(physical_layout) != list(range(len(size))):
        raise RuntimeError(
            f"empty_permuted(): physical_layout must name each of the {len(size)} dimensions once, "
            f"counting from 0; got {list(physical_layout)}"
        )
    in_memory = row_major(tuple([size[dim] for dim in physical_layout]))
    strides = [in_memory.strides[physical_layout.index(dim)] for dim in range(len(size))]
    return uninitialised(allocate(strided(size, tuple(strides)), ttype))


@function
def empty_like(input: Tensor, *, ttype: Like, memory_format: MemoryFormat | None = None) -> Tensor:
    """`empty`, with the shape, dtype, device and order of dimensions of `input`."""
    return uninitialised(allocate(like(input._layout, memory_format, "empty_like"), ttype))


@function
def zeros_like(input: Tensor, *, ttype: Like, memory_format: MemoryFormat | None = None) -> Tensor:
    """`zeros`, with the shape, dtype, device and order of dimensions of `input`."""
    return filled("zeros_like", like(input._layout, memory_format, "zeros_like"), ttype, 0)


@function
def ones_like(input: Tensor, *, ttype: Like, memory_format: MemoryFormat | None = None) -> Tensor:
    """`ones`, with the shape, dtype, device and order of dimensions of `input`."""
    return filled("ones_like", like(input._layout, memory_format, "ones_like"), ttype, 1)


@function
def full_like(
    input: Tensor, fill_value: Number, *, ttype: Like, memory_format: MemoryFormat | None = None
) -> Tensor:
    """`full`, with the shape, dtype, device and order of dimensions of `input`."""
    return filled("full_like", like(input._layout, memory_format, "full_like"), ttype, fill_value)


@method
def new_empty(self: Tensor, size: Shape, *, ttype: Like) -> Tensor:
    """`empty`, with this tensor's dtype and device."""
    return uninitialised(allocate(row_major(size), ttype))


@method
def new_empty_strided(self: Tensor, size: Ints, stride: Ints, *, ttype: Like) -> Tensor:
    """`empty_strided`, with this tensor's dtype and device."""
    return empty_strided(size, stride, ttype=ttype)


@method
def new_zeros(self: Tensor, size: Shape, *, ttype: Like) -> Tensor:
    """`zeros`, with this tensor's dtype and device."""
    return filled("new_zeros", row_major(size), ttype, 0)


@method
def new_ones(self: Tensor, size: Shape, *, ttype: Like) -> Tensor:
    """`ones`, with this tensor's dtype and device."""
    return filled("new_ones", row_major(size), ttype, 1)


@method
def new_full(self: Tensor, size: Ints, fill_value: Number, *, ttype: Like) -> Tensor:
    """`full`, with this tensor's dtype and device."""
    return filled("new_full", row_major(size), ttype, fill_value)
