"""The members of Tensor. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np

from .._core import dtypes, formats, reshaping, views
from .._core.arguments import (
    Array,
    Ints,
    by_numpy_name,
    existing_dim,
    integer,
    integers,
    refuse_missing,
    spread,
)
from .._core.devices import DeviceLike
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._core.formats import memory_format as MemoryFormat
from .._core.layout import Size, row_major
from .._core.numbers import NUMBER_TYPES, Number
from .._dispatch.host import item as _item
from .._dispatch.host import number, readable
from .._interop.cuda_interface import export
from .._interop.dlpack import _CPU, _CUDA
from .._interop.dlpack import __dlpack__ as __dlpack___
from .._interop.dlpack import __dlpack_device__ as __dlpack_device___
from .._interop.hooks import numba_type
from .._interop.ufuncs import __array_ufunc__ as __array_ufunc___
from .._ops.creation.classic import construct
from .._ops.creation.classic import new as _new
from .._ops.declaration import attach
from .._ops.elementwise.arithmetic import (
    _ADDCMUL,
    _DIRECTION,
    _ONE,
    ABS,
    ADD,
    COPYSIGN,
    DIV,
    FLOOR_DIVIDE,
    FMOD,
    HYPOT,
    MUL,
    REMAINDER,
    SIGN,
    SUB,
    _add_combined,
    _rounded,
    _scaled_sum,
    add,
    addcdiv,
    addcmul,
    div,
    float_power,
    heaviside,
    lerp,
    nextafter,
    pow,
    scaled,
    sgn,
    sub,
)
from .._ops.elementwise.arithmetic import __rtruediv__ as __rtruediv___
from .._ops.elementwise.bitwise import (
    BITWISE_AND,
    BITWISE_NOT,
    BITWISE_OR,
    BITWISE_XOR,
    LEFT_SHIFT,
    LOGICAL_AND,
    LOGICAL_NOT,
    LOGICAL_OR,
    LOGICAL_XOR,
    RIGHT_SHIFT,
)
from .._ops.elementwise.comparison import EQ, GE, GT, LE, LT, NE
from .._ops.elementwise.comparison import __contains__ as __contains___
from .._ops.elementwise.complex_numbers import H as _H
from .._ops.elementwise.complex_numbers import imag as _imag
from .._ops.elementwise.complex_numbers import mH as _mH
from .._ops.elementwise.complex_numbers import real as _real
from .._ops.elementwise.special import ERFINV, LGAMMA
from .._ops.elementwise.transcendental import ATAN2
from .._ops.indexing.subscripts import __delitem__ as __delitem___
from .._ops.indexing.subscripts import __getitem__ as __getitem___
from .._ops.indexing.subscripts import __setitem__ as __setitem___
from .._ops.manipulation.copying import _copy_number
from .._ops.manipulation.copying import contiguous as _contiguous
from .._ops.manipulation.copying import copy_ as _copy_
from .._ops.manipulation.rearranging import (
    _LOWER,
    _UPPER,
    _copy_repeats,
    _tiling_layouts,
    _triangle,
    tril,
    triu,
)
from .._ops.manipulation.rearranging import __reversed__ as __reversed___
from .._ops.manipulation.rearranging import repeat as _repeat
from .._ops.manipulation.splitting import __iter__ as __iter___
from .._ops.manipulation.splitting import split as _split
from .._ops.manipulation.splitting import split_method
from .._ops.manipulation.views import T as _T
from .._ops.manipulation.views import (
    _take_over,
    detach,
    reshape,
    squeeze,
    swapaxes,
    t,
    transpose,
    unsqueeze,
)
from .._ops.manipulation.views import expand as _expand
from .._ops.manipulation.views import expand_as as _expand_as
from .._ops.manipulation.views import mT as _mT
from .._ops.manipulation.views import reshape_as as _reshape_as
from .._ops.manipulation.views import unfold as _unfold
from .._ops.manipulation.views import view as _view
from .._ops.manipulation.views import view_as as _view_as
from .._ops.random.sampling import bernoulli_ as _bernoulli_
from .._ops.random.sampling import exponential_ as _exponential_
from .._ops.random.sampling import normal_ as _normal_
from .._ops.random.sampling import random_ as _random_
from .._ops.random.sampling import uniform_ as _uniform_
from .._ops.storage.processes import is_shared as _is_shared
from .._ops.storage.processes import share_memory_ as _share_memory_
from .._ops.tensor.conversion import cpu as _cpu
from .._ops.tensor.conversion import cuda as _cuda
from .._ops.tensor.conversion import pin_memory as _pin_memory
from .._ops.tensor.conversion import record_stream as _record_stream
from .._ops.tensor.conversion import to as _to
from .._ops.tensor.conversion import type_
from .._ops.tensor.conversion import type_as as _type_as
from .._ops.tensor.inspection import __len__ as __len___
from .._ops.tensor.inspection import __sizeof__ as __sizeof___
from .._ops.tensor.inspection import _has_autograd_flag, _is_special
from .._ops.tensor.inspection import data_ptr as _data_ptr
from .._ops.tensor.inspection import dim as _dim
from .._ops.tensor.inspection import dim_order as _dim_order
from .._ops.tensor.inspection import element_size as _element_size
from .._ops.tensor.inspection import grad_dtype as _grad_dtype
from .._ops.tensor.inspection import grad_fn as _grad_fn
from .._ops.tensor.inspection import is_contiguous as _is_contiguous
from .._ops.tensor.inspection import is_leaf as _is_leaf
from .._ops.tensor.inspection import is_pinned as _is_pinned
from .._ops.tensor.inspection import is_sparse as _is_sparse
from .._ops.tensor.inspection import output_nr as _output_nr
from .._ops.tensor.inspection import size as _size
from .._ops.tensor.inspection import storage_offset as _storage_offset
from .._ops.tensor.inspection import stride as _stride
from .._ops.tensor.layout_info import layout_info as _layout_info
from .._ops.tensor.printing import __format__ as __format___
from .._ops.tensor.printing import __repr__ as __repr___
from .._ops.tensor.values import __array__ as __array___
from .._ops.tensor.values import __bool__ as __bool___
from .._ops.tensor.values import __complex__ as __complex___
from .._ops.tensor.values import __float__ as __float___
from .._ops.tensor.values import __index__ as __index___
from .._ops.tensor.values import __int__ as __int___
from .._ops.tensor.values import _map, _only
from .._ops.tensor.values import _real as _real_
from .._ops.tensor.values import apply_ as _apply_
from .._ops.tensor.values import map2_ as _map2_
from .._ops.tensor.values import map_ as _map_
from .._ops.tensor.values import numpy as _numpy
from .._ops.tensor.values import tolist as _tolist
from .._primitives.reduction import Scan
from .._scalar.reductions import CUMPROD, CUMSUM
from .._scalar.table import COPY
from .._serialization.pickling import __copy__ as __copy___
from .._serialization.pickling import __deepcopy__ as __deepcopy___
from .._serialization.pickling import __getstate__ as __getstate___
from .._serialization.pickling import __reduce_ex__ as __reduce_ex___
from .._tensor.overrides import (
    PLAIN,
    PLAIN_OPERANDS,
    PLAIN_TENSORS,
    offer_operator,
    overrides,
    redirect,
    takes_over,
)
from .._tensor.sharing import piece_of
from .._tensor.tensor import Tensor, allocate, check_tensor, view_of
from .._tensor.types import HOST_TYPES
from . import defer
from . import functions as _functions

if TYPE_CHECKING:
    from .._dispatch.access import hand_out_pointer, make_room
    from .._dispatch.copying import clone_of, convert, copy_into
    from .._dispatch.elementwise import apply, as_operand
    from .._dispatch.outputs import copy_to_out
    from .._dispatch.reducing import run_scan
    from .._ops.arguments import (
        Operand,
        Options,
        Sizes,
        Tensors,
        positional_factor,
        type_like,
        with_options,
    )
    from .._ops.creation.data import _from_data
    from .._ops.creation.data import new_tensor as _new_tensor
    from .._ops.creation.factories import empty_strided, filled
    from .._ops.creation.factories import new_empty as _new_empty
    from .._ops.creation.factories import new_empty_strided as _new_empty_strided
    from .._ops.creation.factories import new_full as _new_full
    from .._ops.creation.factories import new_ones as _new_ones
    from .._ops.creation.factories import new_zeros as _new_zeros
    from .._ops.elementwise.gamma import digamma, igamma, igammac, mvlgamma, polygamma_method
    from .._ops.elementwise.gamma import polygamma_ as _polygamma_
    from .._ops.elementwise.where import where as _where
    from .._ops.elementwise.where import where_method
    from .._ops.indexing.masks import fill_where, masked_scatter
    from .._ops.indexing.masks import masked_fill_ as _masked_fill_
    from .._ops.indexing.masks import masked_scatter_ as _masked_scatter_
    from .._ops.indexing.scatter import _by_element, by_slice, put
    from .._ops.indexing.scatter import index_add_ as _index_add_
    from .._ops.indexing.scatter import index_copy_ as _index_copy_
    from .._ops.indexing.scatter import index_fill_ as _index_fill_
    from .._ops.indexing.scatter import index_reduce_ as _index_reduce_
    from .._ops.indexing.scatter import put_ as _put_
    from .._ops.indexing.scatter import scatter_ as _scatter_
    from .._ops.indexing.scatter import scatter_add_ as _scatter_add_
    from .._ops.indexing.scatter import scatter_reduce_ as _scatter_reduce_
    from .._ops.linalg.norms import renorm
    from .._ops.linalg.products import addbmm, addmm, addr, baddbmm
    from .._ops.manipulation.embedding import fill_diagonal_ as _fill_diagonal_
    from .._ops.random.generator import Generator
    from .._ops.random.variates import cauchy_ as _cauchy_
    from .._ops.random.variates import geometric_ as _geometric_
    from .._ops.random.variates import log_normal_ as _log_normal_
    from .._ops.reduction.reductions import accumulator
    from .._ops.reduction.reductions import sum_to_size as _sum_to_size
    from .._ops.reduction.scans import cumprod, cumsum
    from .._ops.sparse.making import _needs_sparse
    from .._ops.sparse.making import coalesce as _coalesce
    from .._ops.sparse.making import dense_dim as _dense_dim
    from .._ops.sparse.making import indices as _indices
    from .._ops.sparse.making import is_coalesced as _is_coalesced
    from .._ops.sparse.making import sparse_dim as _sparse_dim
    from .._ops.sparse.making import to_dense as _to_dense
    from .._ops.sparse.making import to_sparse as _to_sparse
    from .._ops.sparse.making import to_sparse_coo as _to_sparse_coo
    from .._ops.sparse.making import values as _values
    from .._ops.storage.access import storage as _storage
    from .._ops.storage.access import storage_type as _storage_type
    from .._ops.storage.access import untyped_storage as _untyped_storage
    from .._ops.storage.base import StorageBase
    from .._ops.storage.classes import TypedStorage, UntypedStorage, typed_of, untyped_of
    from .._ops.storage.classic import classic_type_of
    from .._ops.tensor.modes import uninitialised
    from .._ops.tensor.storage import is_set_to as _is_set_to
    from .._ops.tensor.storage import resize_ as _resize_
    from .._ops.tensor.storage import set_ as _set_
defer(
    globals(),
    "numbatensor._dispatch.copying",
    clone_of="clone_of",
    copy_into="copy_into",
    convert="convert",
)
defer(globals(), "numbatensor._dispatch.elementwise", apply="apply", as_operand="as_operand")
defer(globals(), "numbatensor._dispatch.outputs", copy_to_out="copy_to_out")
defer(
    globals(),
    "numbatensor._dispatch.access",
    make_room="make_room",
    hand_out_pointer="hand_out_pointer",
)
defer(
    globals(),
    "numbatensor._ops.arguments",
    positional_factor="positional_factor",
    type_like="type_like",
    with_options="with_options",
)
defer(
    globals(), "numbatensor._ops.creation.data", _new_tensor="new_tensor", _from_data="_from_data"
)
defer(
    globals(),
    "numbatensor._ops.creation.factories",
    _new_empty="new_empty",
    _new_empty_strided="new_empty_strided",
    empty_strided="empty_strided",
    _new_zeros="new_zeros",
    filled="filled",
    _new_ones="new_ones",
    _new_full="new_full",
)
defer(globals(), "numbatensor._ops.tensor.modes", uninitialised="uninitialised")
defer(
    globals(),
    "numbatensor._ops.elementwise.gamma",
    digamma="digamma",
    polygamma_method="polygamma_method",
    _polygamma_="polygamma_",
    mvlgamma="mvlgamma",
    igamma="igamma",
    igammac="igammac",
)
defer(globals(), "numbatensor._ops.elementwise.where", where_method="where_method", _where="where")
defer(
    globals(),
    "numbatensor._ops.indexing.scatter",
    _scatter_="scatter_",
    _scatter_add_="scatter_add_",
    put="put",
    _by_element="_by_element",
    _index_add_="index_add_",
    by_slice="by_slice",
    _index_copy_="index_copy_",
    _index_fill_="index_fill_",
    _put_="put_",
    _scatter_reduce_="scatter_reduce_",
    _index_reduce_="index_reduce_",
)
defer(
    globals(),
    "numbatensor._ops.indexing.masks",
    _masked_fill_="masked_fill_",
    fill_where="fill_where",
    _masked_scatter_="masked_scatter_",
    masked_scatter="masked_scatter",
)
defer(
    globals(),
    "numbatensor._ops.reduction.reductions",
    _sum_to_size="sum_to_size",
    accumulator="accumulator",
)
defer(
    globals(),
    "numbatensor._ops.linalg.products",
    addmm="addmm",
    baddbmm="baddbmm",
    addbmm="addbmm",
    addr="addr",
)
defer(globals(), "numbatensor._ops.linalg.norms", renorm="renorm")
defer(globals(), "numbatensor._ops.manipulation.embedding", _fill_diagonal_="fill_diagonal_")
defer(
    globals(),
    "numbatensor._ops.random.variates",
    _log_normal_="log_normal_",
    _cauchy_="cauchy_",
    _geometric_="geometric_",
)
defer(globals(), "numbatensor._ops.reduction.scans", cumsum="cumsum", cumprod="cumprod")
defer(globals(), "numbatensor._dispatch.reducing", run_scan="run_scan")
defer(
    globals(),
    "numbatensor._ops.sparse.making",
    _to_sparse="to_sparse",
    _to_sparse_coo="to_sparse_coo",
    _to_dense="to_dense",
    _sparse_dim="sparse_dim",
    _dense_dim="dense_dim",
    _coalesce="coalesce",
    _needs_sparse="_needs_sparse",
    _is_coalesced="is_coalesced",
    _indices="indices",
    _values="values",
)
defer(
    globals(),
    "numbatensor._ops.storage.access",
    _untyped_storage="untyped_storage",
    _storage="storage",
    _storage_type="storage_type",
)
defer(globals(), "numbatensor._ops.storage.classes", untyped_of="untyped_of", typed_of="typed_of")
defer(globals(), "numbatensor._ops.storage.classic", classic_type_of="classic_type_of")
defer(
    globals(),
    "numbatensor._ops.tensor.storage",
    _resize_="resize_",
    _set_="set_",
    _is_set_to="is_set_to",
)


def new_tensor(
    self: Tensor,
    data: Any,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`tensor`, with this tensor's dtype and device."""
    ttype = (
        self._type
        if dtype is device is None and not options
        else type_like("new_tensor", self, dtype, device, options)
    )
    try:
        result = _from_data("tensor", data, ttype.dtype, ttype.backend.device, {}, copy=True)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _new_tensor(self, data, ttype=ttype)
    return with_options(result, options) if options else result


def __dlpack_device__(self: Tensor) -> tuple[int, int]:
    """DLPack's type and index of the tensor's device."""
    try:
        return (_CUDA, self.device.index or 0) if self.is_cuda else (_CPU, 0)
    except MemoryError as error:
        make_room(error)
    return __dlpack_device___(self)


def __dlpack__(
    self: Tensor,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A DLPack capsule. It shares the memory, unless that would be unsafe for a consumer.

    On CUDA, the consumer's `stream` is made to wait for the work that computes the tensor. None
    and 1 are the legacy default stream, 2 is the thread's own, and -1 asks for no wait.
    """
    if stream is not None:
        if type(stream) is not int:
            stream = integer(stream, "__dlpack__")
    try:
        return __dlpack___(
            self, stream=stream, max_version=max_version, dl_device=dl_device, copy=copy
        )
    except MemoryError as error:
        make_room(error)
    return __dlpack___(self, stream=stream, max_version=max_version, dl_device=dl_device, copy=copy)


def atan2_(input: Tensor, other: Operand) -> Tensor:
    """`atan2`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "atan2_", "input"):
        return redirect(atan2_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(atan2_, locals())
    out = input
    return apply(ATAN2, out, input, other)


def absolute_(input: Tensor) -> Tensor:
    """`absolute`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "absolute_", "input"):
        return redirect(absolute_, locals())
    out = input
    return apply(ABS, out, input)


def sign_(input: Tensor) -> Tensor:
    """`sign`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sign_", "input"):
        return redirect(sign_, locals())
    out = input
    return apply(SIGN, out, input)


def copysign_(input: Tensor, other: Operand) -> Tensor:
    """`copysign`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "copysign_", "input"):
        return redirect(copysign_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(copysign_, locals())
    out = input
    return apply(COPYSIGN, out, input, other)


def mul_(input: Tensor, other: Operand) -> Tensor:
    """`mul`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mul_", "input"):
        return redirect(mul_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(mul_, locals())
    out = input
    return apply(MUL, out, input, other)


def __mul__(self: Tensor, other: Operand) -> Tensor:
    """`mul`, as an operator."""
    return (
        apply(MUL, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__mul__", self, other)
    )


def __imul__(self: Tensor, other: Operand) -> Tensor:
    """`mul`, as an operator."""
    return (
        apply(MUL, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__imul__", self, other)
    )


def true_divide_(input: Tensor, other: Operand) -> Tensor:
    """`true_divide`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "true_divide_", "input"):
        return redirect(true_divide_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(true_divide_, locals())
    out = input
    return apply(DIV, out, input, other)


def __truediv__(self: Tensor, other: Operand) -> Tensor:
    """`true_divide`, as an operator."""
    return (
        apply(DIV, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__truediv__", self, other)
    )


def __itruediv__(self: Tensor, other: Operand) -> Tensor:
    """`true_divide`, as an operator."""
    return (
        apply(DIV, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__itruediv__", self, other)
    )


def floor_divide_(input: Tensor, other: Operand) -> Tensor:
    """`floor_divide`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "floor_divide_", "input"):
        return redirect(floor_divide_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(floor_divide_, locals())
    out = input
    return apply(FLOOR_DIVIDE, out, input, other)


def __floordiv__(self: Tensor, other: Operand) -> Tensor:
    """`floor_divide`, as an operator."""
    return (
        apply(FLOOR_DIVIDE, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__floordiv__", self, other)
    )


def __rfloordiv__(self: Tensor, other: Operand) -> Tensor:
    """`floor_divide`, as an operator."""
    return (
        apply(FLOOR_DIVIDE, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rfloordiv__", self, other)
    )


def __ifloordiv__(self: Tensor, other: Operand) -> Tensor:
    """`floor_divide`, as an operator."""
    return (
        apply(FLOOR_DIVIDE, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ifloordiv__", self, other)
    )


def remainder_(input: Tensor, other: Operand) -> Tensor:
    """`remainder`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "remainder_", "input"):
        return redirect(remainder_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(remainder_, locals())
    out = input
    return apply(REMAINDER, out, input, other)


def __mod__(self: Tensor, other: Operand) -> Tensor:
    """`remainder`, as an operator."""
    return (
        apply(REMAINDER, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__mod__", self, other)
    )


def __rmod__(self: Tensor, other: Operand) -> Tensor:
    """`remainder`, as an operator."""
    return (
        apply(REMAINDER, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rmod__", self, other)
    )


def __imod__(self: Tensor, other: Operand) -> Tensor:
    """`remainder`, as an operator."""
    return (
        apply(REMAINDER, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__imod__", self, other)
    )


def fmod_(input: Tensor, other: Operand) -> Tensor:
    """`fmod`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fmod_", "input"):
        return redirect(fmod_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(fmod_, locals())
    out = input
    return apply(FMOD, out, input, other)


def hypot_(input: Tensor, other: Operand) -> Tensor:
    """`hypot`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hypot_", "input"):
        return redirect(hypot_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(hypot_, locals())
    out = input
    return apply(HYPOT, out, input, other)


def add_(input: Tensor, other: Operand, *, alpha: Number | Tensor = 1) -> Tensor:
    """`add`, in place."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(add_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(add_, locals())
    out = input
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "add_")
    try:
        return (
            apply(ADD, out, input, other)
            if alpha is _ONE
            else _scaled_sum(ADD, out, input, other, alpha)
        )
    except MemoryError as error:
        make_room(error)
    return add(input, other, alpha=alpha, out=out)


def __add__(self: Tensor, other: Operand) -> Tensor:
    """`add`, as an operator."""
    return (
        apply(ADD, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__add__", self, other)
    )


def __iadd__(self: Tensor, other: Operand) -> Tensor:
    """`add`, as an operator."""
    return (
        apply(ADD, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__iadd__", self, other)
    )


def sub_(input: Tensor, other: Operand, *, alpha: Number | Tensor = 1) -> Tensor:
    """`sub`, in place."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(sub_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(sub_, locals())
    out = input
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "sub_")
    try:
        return (
            apply(SUB, out, input, other)
            if alpha is _ONE
            else _scaled_sum(SUB, out, input, other, alpha)
        )
    except MemoryError as error:
        make_room(error)
    return sub(input, other, alpha=alpha, out=out)


def __sub__(self: Tensor, other: Operand) -> Tensor:
    """`sub`, as an operator."""
    return (
        apply(SUB, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__sub__", self, other)
    )


def __rsub__(self: Tensor, other: Operand) -> Tensor:
    """`sub`, as an operator."""
    return (
        apply(SUB, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rsub__", self, other)
    )


def __isub__(self: Tensor, other: Operand) -> Tensor:
    """`sub`, as an operator."""
    return (
        apply(SUB, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__isub__", self, other)
    )


def div_(
    input: Tensor, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None
) -> Tensor:
    """`div`, in place."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(div_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(div_, locals())
    out = input
    try:
        return (
            apply(DIV, out, input, other)
            if rounding_mode is None
            else _rounded(out, input, other, rounding_mode)
        )
    except MemoryError as error:
        make_room(error)
    return div(input, other, rounding_mode=rounding_mode, out=out)


def pow_(input: Tensor, exponent: Operand) -> Tensor:
    """`pow`, in place."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(pow_, locals())
    if type(exponent) not in PLAIN and overrides(exponent):
        return redirect(pow_, locals())
    out = input
    try:
        return pow(input, exponent, out=out)
    except MemoryError as error:
        make_room(error)
    return pow(input, exponent, out=out)


def __pow__(self: Tensor, other: Operand) -> Tensor:
    """`pow`, as an operator."""
    return (
        _functions.pow(self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__pow__", self, other)
    )


def __rpow__(self: Tensor, other: Operand) -> Tensor:
    """`pow`, as an operator."""
    return (
        _functions.pow(other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rpow__", self, other)
    )


def __ipow__(self: Tensor, other: Operand) -> Tensor:
    """`pow`, as an operator."""
    return (
        pow_(self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ipow__", self, other)
    )


def float_power_(input: Tensor, exponent: Operand) -> Tensor:
    """`float_power`, in place."""
    if type(input) not in PLAIN and overrides(input):
        return redirect(float_power_, locals())
    if type(exponent) not in PLAIN and overrides(exponent):
        return redirect(float_power_, locals())
    out = input
    try:
        return float_power(input, exponent, out=out)
    except MemoryError as error:
        make_room(error)
    return float_power(input, exponent, out=out)


def sgn_(input: Tensor) -> Tensor:
    """`sgn`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sgn_", "input"):
        return redirect(sgn_, locals())
    out = input
    try:
        return apply(_DIRECTION if input.dtype.is_complex else SIGN, out, input)
    except MemoryError as error:
        make_room(error)
    return sgn(input, out=out)


def heaviside_(input: Tensor, values: Tensor) -> Tensor:
    """`heaviside`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "heaviside_", "input"):
        return redirect(heaviside_, locals())
    if type(values) not in PLAIN_TENSORS and takes_over(values, "heaviside_", "values"):
        return redirect(heaviside_, locals())
    out = input
    try:
        return heaviside(input, values, out=out)
    except MemoryError as error:
        make_room(error)
    return heaviside(input, values, out=out)


def nextafter_(input: Tensor, other: Tensor) -> Tensor:
    """`nextafter`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nextafter_", "input"):
        return redirect(nextafter_, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "nextafter_", "other"):
        return redirect(nextafter_, locals())
    out = input
    try:
        result = nextafter(input, other)
        return result if out is None else copy_to_out("nextafter_", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = nextafter(input, other)
    return result if out is None else copy_to_out("nextafter_", result, out, True)


def lerp_(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """`lerp`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lerp_", "input"):
        return redirect(lerp_, locals())
    if type(end) not in PLAIN_TENSORS and takes_over(end, "lerp_", "end"):
        return redirect(lerp_, locals())
    if type(weight) not in PLAIN and overrides(weight):
        return redirect(lerp_, locals())
    out = input
    try:
        return lerp(input, end, weight, out=out)
    except MemoryError as error:
        make_room(error)
    return lerp(input, end, weight, out=out)


def addcmul_(
    input: Tensor,
    tensor1: Tensor,
    tensor2: Tensor,
    _last: Operand | None = None,
    *,
    value: Number | Tensor = 1,
) -> Tensor:
    """`addcmul`, in place."""
    if _last is not None:
        value = positional_factor("addcmul_", "value", tensor1, value)
        tensor1, tensor2, _last = tensor2, _last, None
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addcmul_", "input"):
        return redirect(addcmul_, locals())
    if type(tensor1) not in PLAIN_TENSORS and takes_over(tensor1, "addcmul_", "tensor1"):
        return redirect(addcmul_, locals())
    if type(tensor2) not in PLAIN_TENSORS and takes_over(tensor2, "addcmul_", "tensor2"):
        return redirect(addcmul_, locals())
    out = input
    if type(value) not in NUMBER_TYPES:
        value = number(value, "addcmul_")
    try:
        return _add_combined(_ADDCMUL, out, value, input, tensor1, tensor2)
    except MemoryError as error:
        make_room(error)
    return addcmul(input, tensor1, tensor2, value=value, out=out)


def addcdiv_(
    input: Tensor,
    tensor1: Tensor,
    tensor2: Tensor,
    _last: Operand | None = None,
    *,
    value: Number | Tensor = 1,
) -> Tensor:
    """`addcdiv`, in place."""
    if _last is not None:
        value = positional_factor("addcdiv_", "value", tensor1, value)
        tensor1, tensor2, _last = tensor2, _last, None
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addcdiv_", "input"):
        return redirect(addcdiv_, locals())
    if type(tensor1) not in PLAIN_TENSORS and takes_over(tensor1, "addcdiv_", "tensor1"):
        return redirect(addcdiv_, locals())
    if type(tensor2) not in PLAIN_TENSORS and takes_over(tensor2, "addcdiv_", "tensor2"):
        return redirect(addcdiv_, locals())
    out = input
    if type(value) not in NUMBER_TYPES:
        value = number(value, "addcdiv_")
    try:
        return addcdiv(input, tensor1, tensor2, value=value, out=out)
    except MemoryError as error:
        make_room(error)
    return addcdiv(input, tensor1, tensor2, value=value, out=out)


def new(
    self: Tensor, *args: Any, size: Sequence[int] | None = None, device: DeviceLike | None = None
) -> Tensor:
    """`Tensor(...)`, with this tensor's dtype and device."""
    if size is not None:
        size = integers(size, "new")
    try:
        return _new(self, *args, size=size, device=device)
    except MemoryError as error:
        make_room(error)
    return _new(self, *args, size=size, device=device)


def new_empty(
    self: Tensor,
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`empty`, with this tensor's dtype and device."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "new_empty")
            break
    else:
        size = sizes
    ttype = (
        self._type
        if dtype is device is None and not options
        else type_like("new_empty", self, dtype, device, options)
    )
    try:
        result = uninitialised(allocate(row_major(size), ttype))
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _new_empty(self, size, ttype=ttype)
    return with_options(result, options) if options else result


def new_empty_strided(
    self: Tensor,
    size: Sequence[int],
    stride: Sequence[int],
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`empty_strided`, with this tensor's dtype and device."""
    size = integers(size, "new_empty_strided")
    stride = integers(stride, "new_empty_strided")
    ttype = (
        self._type
        if dtype is device is None and not options
        else type_like("new_empty_strided", self, dtype, device, options)
    )
    try:
        result = empty_strided(size, stride, ttype=ttype)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _new_empty_strided(self, size, stride, ttype=ttype)
    return with_options(result, options) if options else result


def new_zeros(
    self: Tensor,
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`zeros`, with this tensor's dtype and device."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "new_zeros")
            break
    else:
        size = sizes
    ttype = (
        self._type
        if dtype is device is None and not options
        else type_like("new_zeros", self, dtype, device, options)
    )
    try:
        result = filled("new_zeros", row_major(size), ttype, 0)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _new_zeros(self, size, ttype=ttype)
    return with_options(result, options) if options else result


def new_ones(
    self: Tensor,
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`ones`, with this tensor's dtype and device."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "new_ones")
            break
    else:
        size = sizes
    ttype = (
        self._type
        if dtype is device is None and not options
        else type_like("new_ones", self, dtype, device, options)
    )
    try:
        result = filled("new_ones", row_major(size), ttype, 1)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _new_ones(self, size, ttype=ttype)
    return with_options(result, options) if options else result


def new_full(
    self: Tensor,
    size: Sequence[int],
    fill_value: Number | Tensor,
    *,
    dtype: DType | None = None,
    device: DeviceLike | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """`full`, with this tensor's dtype and device."""
    size = integers(size, "new_full")
    if type(fill_value) not in NUMBER_TYPES:
        fill_value = number(fill_value, "new_full")
    ttype = (
        self._type
        if dtype is device is None and not options
        else type_like("new_full", self, dtype, device, options)
    )
    try:
        result = filled("new_full", row_major(size), ttype, fill_value)
        return with_options(result, options) if options else result
    except MemoryError as error:
        make_room(error)
    result = _new_full(self, size, fill_value, ttype=ttype)
    return with_options(result, options) if options else result


def logical_not_(input: Tensor) -> Tensor:
    """`logical_not`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logical_not_", "input"):
        return redirect(logical_not_, locals())
    out = input
    return apply(LOGICAL_NOT, out, input)


def logical_and_(input: Tensor, other: Operand) -> Tensor:
    """`logical_and`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logical_and_", "input"):
        return redirect(logical_and_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(logical_and_, locals())
    out = input
    return apply(LOGICAL_AND, out, input, other)


def logical_or_(input: Tensor, other: Operand) -> Tensor:
    """`logical_or`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logical_or_", "input"):
        return redirect(logical_or_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(logical_or_, locals())
    out = input
    return apply(LOGICAL_OR, out, input, other)


def logical_xor_(input: Tensor, other: Operand) -> Tensor:
    """`logical_xor`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logical_xor_", "input"):
        return redirect(logical_xor_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(logical_xor_, locals())
    out = input
    return apply(LOGICAL_XOR, out, input, other)


def bitwise_not_(input: Tensor) -> Tensor:
    """`bitwise_not`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bitwise_not_", "input"):
        return redirect(bitwise_not_, locals())
    out = input
    return apply(BITWISE_NOT, out, input)


def bitwise_and_(input: Tensor, other: Operand) -> Tensor:
    """`bitwise_and`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bitwise_and_", "input"):
        return redirect(bitwise_and_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_and_, locals())
    out = input
    return apply(BITWISE_AND, out, input, other)


def __and__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_and`, as an operator."""
    return (
        apply(BITWISE_AND, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__and__", self, other)
    )


def __rand__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_and`, as an operator."""
    return (
        apply(BITWISE_AND, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rand__", self, other)
    )


def __iand__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_and`, as an operator."""
    return (
        apply(BITWISE_AND, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__iand__", self, other)
    )


def bitwise_or_(input: Tensor, other: Operand) -> Tensor:
    """`bitwise_or`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bitwise_or_", "input"):
        return redirect(bitwise_or_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_or_, locals())
    out = input
    return apply(BITWISE_OR, out, input, other)


def __or__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_or`, as an operator."""
    return (
        apply(BITWISE_OR, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__or__", self, other)
    )


def __ror__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_or`, as an operator."""
    return (
        apply(BITWISE_OR, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ror__", self, other)
    )


def __ior__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_or`, as an operator."""
    return (
        apply(BITWISE_OR, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ior__", self, other)
    )


def bitwise_xor_(input: Tensor, other: Operand) -> Tensor:
    """`bitwise_xor`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bitwise_xor_", "input"):
        return redirect(bitwise_xor_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_xor_, locals())
    out = input
    return apply(BITWISE_XOR, out, input, other)


def __xor__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_xor`, as an operator."""
    return (
        apply(BITWISE_XOR, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__xor__", self, other)
    )


def __rxor__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_xor`, as an operator."""
    return (
        apply(BITWISE_XOR, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rxor__", self, other)
    )


def __ixor__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_xor`, as an operator."""
    return (
        apply(BITWISE_XOR, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ixor__", self, other)
    )


def bitwise_left_shift_(input: Tensor, other: Operand) -> Tensor:
    """`bitwise_left_shift`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bitwise_left_shift_", "input"):
        return redirect(bitwise_left_shift_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_left_shift_, locals())
    out = input
    return apply(LEFT_SHIFT, out, input, other)


def __lshift__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_left_shift`, as an operator."""
    return (
        apply(LEFT_SHIFT, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__lshift__", self, other)
    )


def __rlshift__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_left_shift`, as an operator."""
    return (
        apply(LEFT_SHIFT, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rlshift__", self, other)
    )


def __ilshift__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_left_shift`, as an operator."""
    return (
        apply(LEFT_SHIFT, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ilshift__", self, other)
    )


def bitwise_right_shift_(input: Tensor, other: Operand) -> Tensor:
    """`bitwise_right_shift`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "bitwise_right_shift_", "input"):
        return redirect(bitwise_right_shift_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(bitwise_right_shift_, locals())
    out = input
    return apply(RIGHT_SHIFT, out, input, other)


def __rshift__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_right_shift`, as an operator."""
    return (
        apply(RIGHT_SHIFT, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rshift__", self, other)
    )


def __rrshift__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_right_shift`, as an operator."""
    return (
        apply(RIGHT_SHIFT, None, other, self)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__rrshift__", self, other)
    )


def __irshift__(self: Tensor, other: Operand) -> Tensor:
    """`bitwise_right_shift`, as an operator."""
    return (
        apply(RIGHT_SHIFT, self, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__irshift__", self, other)
    )


def eq_(input: Tensor, other: Operand) -> Tensor:
    """`eq`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "eq_", "input"):
        return redirect(eq_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(eq_, locals())
    out = input
    return apply(EQ, out, input, other)


def __eq__(self: Tensor, other: Operand) -> Tensor:
    """`eq`, as an operator."""
    return (
        apply(EQ, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__eq__", self, other)
    )


def ne_(input: Tensor, other: Operand) -> Tensor:
    """`ne`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ne_", "input"):
        return redirect(ne_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(ne_, locals())
    out = input
    return apply(NE, out, input, other)


def __ne__(self: Tensor, other: Operand) -> Tensor:
    """`ne`, as an operator."""
    return (
        apply(NE, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ne__", self, other)
    )


def lt_(input: Tensor, other: Operand) -> Tensor:
    """`lt`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lt_", "input"):
        return redirect(lt_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(lt_, locals())
    out = input
    return apply(LT, out, input, other)


def __lt__(self: Tensor, other: Operand) -> Tensor:
    """`lt`, as an operator."""
    return (
        apply(LT, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__lt__", self, other)
    )


def le_(input: Tensor, other: Operand) -> Tensor:
    """`le`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "le_", "input"):
        return redirect(le_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(le_, locals())
    out = input
    return apply(LE, out, input, other)


def __le__(self: Tensor, other: Operand) -> Tensor:
    """`le`, as an operator."""
    return (
        apply(LE, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__le__", self, other)
    )


def gt_(input: Tensor, other: Operand) -> Tensor:
    """`gt`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gt_", "input"):
        return redirect(gt_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(gt_, locals())
    out = input
    return apply(GT, out, input, other)


def __gt__(self: Tensor, other: Operand) -> Tensor:
    """`gt`, as an operator."""
    return (
        apply(GT, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__gt__", self, other)
    )


def ge_(input: Tensor, other: Operand) -> Tensor:
    """`ge`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "ge_", "input"):
        return redirect(ge_, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(ge_, locals())
    out = input
    return apply(GE, out, input, other)


def __ge__(self: Tensor, other: Operand) -> Tensor:
    """`ge`, as an operator."""
    return (
        apply(GE, None, self, other)
        if type(other) is Tensor
        or type(other) in PLAIN_OPERANDS
        or (as_operand(other) is not None and not overrides(other))
        else offer_operator("__ge__", self, other)
    )


def __contains__(self: Tensor, element: Operand) -> bool:
    if type(element) not in PLAIN and overrides(element):
        return redirect(__contains__, locals())
    try:
        return __contains___(self, element)
    except MemoryError as error:
        make_room(error)
    return __contains___(self, element)


def digamma_(input: Tensor) -> Tensor:
    """`digamma`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "digamma_", "input"):
        return redirect(digamma_, locals())
    out = input
    try:
        return digamma(input, out=out)
    except MemoryError as error:
        make_room(error)
    return digamma(input, out=out)


def polygamma(self: Tensor, n: int) -> Tensor:
    """The `n`-th derivative of `digamma`."""
    if type(n) is not int:
        n = integer(n, "polygamma")
    try:
        return polygamma_method(self, n)
    except MemoryError as error:
        make_room(error)
    return polygamma_method(self, n)


def polygamma_(self: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    if type(n) is not int:
        n = integer(n, "polygamma_")
    try:
        return _polygamma_(self, n)
    except MemoryError as error:
        make_room(error)
    return _polygamma_(self, n)


def mvlgamma_(input: Tensor, p: int) -> Tensor:
    """`mvlgamma`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mvlgamma_", "input"):
        return redirect(mvlgamma_, locals())
    out = input
    if type(p) is not int:
        p = integer(p, "mvlgamma_")
    try:
        result = mvlgamma(input, p)
        return result if out is None else copy_to_out("mvlgamma_", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = mvlgamma(input, p)
    return result if out is None else copy_to_out("mvlgamma_", result, out, True)


def igamma_(input: Tensor, other: Tensor) -> Tensor:
    """`igamma`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "igamma_", "input"):
        return redirect(igamma_, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "igamma_", "other"):
        return redirect(igamma_, locals())
    out = input
    try:
        return igamma(input, other, out=out)
    except MemoryError as error:
        make_room(error)
    return igamma(input, other, out=out)


def igammac_(input: Tensor, other: Tensor) -> Tensor:
    """`igammac`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "igammac_", "input"):
        return redirect(igammac_, locals())
    if type(other) not in PLAIN_TENSORS and takes_over(other, "igammac_", "other"):
        return redirect(igammac_, locals())
    out = input
    try:
        return igammac(input, other, out=out)
    except MemoryError as error:
        make_room(error)
    return igammac(input, other, out=out)


def erfinv_(input: Tensor) -> Tensor:
    """`erfinv`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "erfinv_", "input"):
        return redirect(erfinv_, locals())
    out = input
    return apply(ERFINV, out, input)


def lgamma_(input: Tensor) -> Tensor:
    """`lgamma`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lgamma_", "input"):
        return redirect(lgamma_, locals())
    out = input
    return apply(LGAMMA, out, input)


def where(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """This tensor where `condition` holds, and `other` elsewhere."""
    if type(condition) not in PLAIN_TENSORS and takes_over(condition, "where", "condition"):
        return redirect(where, locals())
    if type(other) not in PLAIN and overrides(other):
        return redirect(where, locals())
    try:
        return _where(condition, self, other)
    except MemoryError as error:
        make_room(error)
    return where_method(self, condition, other)


def scatter_(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    src: Tensor | Number | None = None,
    *,
    value: Number | Tensor | None = None,
    reduce: str | None = None,
    axis: int | None = None,
) -> Tensor:
    """`scatter`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "scatter_", "input"):
        return redirect(scatter_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "scatter_", "index"):
        return redirect(scatter_, locals())
    if type(src) not in PLAIN and overrides(src):
        return redirect(scatter_, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(scatter_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "scatter_")
    if dim is None or index is None:
        refuse_missing("scatter_", dim=dim, index=index)
    if type(dim) is not int:
        dim = integer(dim, "scatter_")
    try:
        return _scatter_(input, dim, index, src, value=value, reduce=reduce)
    except MemoryError as error:
        make_room(error)
    return _scatter_(input, dim, index, src, value=value, reduce=reduce)


def scatter_add_(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    src: Tensor = None,
    axis: int | None = None,
) -> Tensor:
    """`scatter_add`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "scatter_add_", "input"):
        return redirect(scatter_add_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "scatter_add_", "index"):
        return redirect(scatter_add_, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "scatter_add_", "src"):
        return redirect(scatter_add_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "scatter_add_")
    if dim is None or index is None or src is None:
        refuse_missing("scatter_add_", dim=dim, index=index, src=src)
    if type(dim) is not int:
        dim = integer(dim, "scatter_add_")
    try:
        return put(_by_element("scatter_add", ADD, dim), input, index, src)
    except MemoryError as error:
        make_room(error)
    return _scatter_add_(input, dim, index, src)


def index_add_(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    source: Tensor = None,
    *,
    alpha: Number | Tensor = 1,
    axis: int | None = None,
) -> Tensor:
    """`index_add`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_add_", "input"):
        return redirect(index_add_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_add_", "index"):
        return redirect(index_add_, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "index_add_", "source"):
        return redirect(index_add_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_add_")
    if dim is None or index is None or source is None:
        refuse_missing("index_add_", dim=dim, index=index, source=source)
    if type(dim) is not int:
        dim = integer(dim, "index_add_")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "index_add_")
    try:
        return put(
            by_slice("index_add", ADD, dim), input, index, scaled("index_add", source, alpha)
        )
    except MemoryError as error:
        make_room(error)
    return _index_add_(input, dim, index, source, alpha=alpha)


def index_copy_(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    source: Tensor = None,
    *,
    axis: int | None = None,
) -> Tensor:
    """`index_copy`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_copy_", "input"):
        return redirect(index_copy_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_copy_", "index"):
        return redirect(index_copy_, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "index_copy_", "source"):
        return redirect(index_copy_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_copy_")
    if dim is None or index is None or source is None:
        refuse_missing("index_copy_", dim=dim, index=index, source=source)
    if type(dim) is not int:
        dim = integer(dim, "index_copy_")
    try:
        return put(by_slice("index_copy", COPY, dim), input, index, source)
    except MemoryError as error:
        make_room(error)
    return _index_copy_(input, dim, index, source)


def index_fill_(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    value: Tensor | Number = None,
    axis: int | None = None,
) -> Tensor:
    """`index_fill`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_fill_", "input"):
        return redirect(index_fill_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_fill_", "index"):
        return redirect(index_fill_, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(index_fill_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_fill_")
    if dim is None or index is None or value is None:
        refuse_missing("index_fill_", dim=dim, index=index, value=value)
    if type(dim) is not int:
        dim = integer(dim, "index_fill_")
    try:
        return _index_fill_(input, dim, index, value)
    except MemoryError as error:
        make_room(error)
    return _index_fill_(input, dim, index, value)


def put_(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    """`put`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "put_", "input"):
        return redirect(put_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "put_", "index"):
        return redirect(put_, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "put_", "source"):
        return redirect(put_, locals())
    try:
        return _put_(input, index, source, accumulate)
    except MemoryError as error:
        make_room(error)
    return _put_(input, index, source, accumulate)


def scatter_reduce_(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    src: Tensor = None,
    reduce: str = None,
    *,
    include_self: bool = True,
    axis: int | None = None,
) -> Tensor:
    """`scatter_reduce`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "scatter_reduce_", "input"):
        return redirect(scatter_reduce_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "scatter_reduce_", "index"):
        return redirect(scatter_reduce_, locals())
    if type(src) not in PLAIN_TENSORS and takes_over(src, "scatter_reduce_", "src"):
        return redirect(scatter_reduce_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "scatter_reduce_")
    if dim is None or index is None or src is None or reduce is None:
        refuse_missing("scatter_reduce_", dim=dim, index=index, src=src, reduce=reduce)
    if type(dim) is not int:
        dim = integer(dim, "scatter_reduce_")
    try:
        return _scatter_reduce_(input, dim, index, src, reduce, include_self=include_self)
    except MemoryError as error:
        make_room(error)
    return _scatter_reduce_(input, dim, index, src, reduce, include_self=include_self)


def index_reduce_(
    input: Tensor,
    dim: int = None,
    index: Tensor = None,
    source: Tensor = None,
    reduce: str = None,
    *,
    include_self: bool = True,
    axis: int | None = None,
) -> Tensor:
    """`index_reduce`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "index_reduce_", "input"):
        return redirect(index_reduce_, locals())
    if type(index) not in PLAIN_TENSORS and takes_over(index, "index_reduce_", "index"):
        return redirect(index_reduce_, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "index_reduce_", "source"):
        return redirect(index_reduce_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "index_reduce_")
    if dim is None or index is None or source is None or reduce is None:
        refuse_missing("index_reduce_", dim=dim, index=index, source=source, reduce=reduce)
    if type(dim) is not int:
        dim = integer(dim, "index_reduce_")
    try:
        return _index_reduce_(input, dim, index, source, reduce, include_self=include_self)
    except MemoryError as error:
        make_room(error)
    return _index_reduce_(input, dim, index, source, reduce, include_self=include_self)


def masked_fill_(self: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """`masked_fill`, in place."""
    if type(mask) not in PLAIN_TENSORS and takes_over(mask, "masked_fill_", "mask"):
        return redirect(masked_fill_, locals())
    if type(value) not in PLAIN and overrides(value):
        return redirect(masked_fill_, locals())
    try:
        return fill_where(self, self, mask, value)
    except MemoryError as error:
        make_room(error)
    return _masked_fill_(self, mask, value)


def masked_scatter_(self: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter`, in place."""
    if type(mask) not in PLAIN_TENSORS and takes_over(mask, "masked_scatter_", "mask"):
        return redirect(masked_scatter_, locals())
    if type(source) not in PLAIN_TENSORS and takes_over(source, "masked_scatter_", "source"):
        return redirect(masked_scatter_, locals())
    try:
        return copy_into(self, masked_scatter(self, mask.expand(self.shape), source))
    except MemoryError as error:
        make_room(error)
    return _masked_scatter_(self, mask, source)


def sum_to_size(self: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor:
    """The reverse of `expand`: sums over the dimensions along which `size` would be stretched."""
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "sum_to_size")
            break
    else:
        size = sizes
    try:
        return _sum_to_size(self, size)
    except MemoryError as error:
        make_room(error)
    return _sum_to_size(self, size)


def __matmul__(self: Tensor, other: Tensor) -> Tensor:
    """`matmul`, as an operator."""
    return (
        _functions.matmul(self, other)
        if type(other) in PLAIN_TENSORS or (isinstance(other, Tensor) and not overrides(other))
        else offer_operator("__matmul__", self, other)
    )


def __rmatmul__(self: Tensor, other: Tensor) -> Tensor:
    """`matmul`, as an operator."""
    return (
        _functions.matmul(other, self)
        if type(other) in PLAIN_TENSORS or (isinstance(other, Tensor) and not overrides(other))
        else offer_operator("__rmatmul__", self, other)
    )


def addmm_(
    input: Tensor,
    mat1: Tensor,
    mat2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
) -> Tensor:
    """`addmm`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addmm_", "input"):
        return redirect(addmm_, locals())
    if type(mat1) not in PLAIN_TENSORS and takes_over(mat1, "addmm_", "mat1"):
        return redirect(addmm_, locals())
    if type(mat2) not in PLAIN_TENSORS and takes_over(mat2, "addmm_", "mat2"):
        return redirect(addmm_, locals())
    out = input
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addmm_")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addmm_")
    try:
        result = addmm(input, mat1, mat2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addmm_", result, out)
    except MemoryError as error:
        make_room(error)
    result = addmm(input, mat1, mat2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addmm_", result, out)


def baddbmm_(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
) -> Tensor:
    """`baddbmm`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "baddbmm_", "input"):
        return redirect(baddbmm_, locals())
    if type(batch1) not in PLAIN_TENSORS and takes_over(batch1, "baddbmm_", "batch1"):
        return redirect(baddbmm_, locals())
    if type(batch2) not in PLAIN_TENSORS and takes_over(batch2, "baddbmm_", "batch2"):
        return redirect(baddbmm_, locals())
    out = input
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "baddbmm_")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "baddbmm_")
    try:
        result = baddbmm(input, batch1, batch2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("baddbmm_", result, out)
    except MemoryError as error:
        make_room(error)
    result = baddbmm(input, batch1, batch2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("baddbmm_", result, out)


def addbmm_(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
) -> Tensor:
    """`addbmm`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addbmm_", "input"):
        return redirect(addbmm_, locals())
    if type(batch1) not in PLAIN_TENSORS and takes_over(batch1, "addbmm_", "batch1"):
        return redirect(addbmm_, locals())
    if type(batch2) not in PLAIN_TENSORS and takes_over(batch2, "addbmm_", "batch2"):
        return redirect(addbmm_, locals())
    out = input
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addbmm_")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addbmm_")
    try:
        result = addbmm(input, batch1, batch2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addbmm_", result, out)
    except MemoryError as error:
        make_room(error)
    result = addbmm(input, batch1, batch2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addbmm_", result, out)


def addr_(
    input: Tensor,
    vec1: Tensor,
    vec2: Tensor,
    *,
    beta: Number | Tensor = 1,
    alpha: Number | Tensor = 1,
) -> Tensor:
    """`addr`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "addr_", "input"):
        return redirect(addr_, locals())
    if type(vec1) not in PLAIN_TENSORS and takes_over(vec1, "addr_", "vec1"):
        return redirect(addr_, locals())
    if type(vec2) not in PLAIN_TENSORS and takes_over(vec2, "addr_", "vec2"):
        return redirect(addr_, locals())
    out = input
    if type(beta) not in NUMBER_TYPES:
        beta = number(beta, "addr_")
    if type(alpha) not in NUMBER_TYPES:
        alpha = number(alpha, "addr_")
    try:
        result = addr(input, vec1, vec2, beta=beta, alpha=alpha)
        return result if out is None else copy_to_out("addr_", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = addr(input, vec1, vec2, beta=beta, alpha=alpha)
    return result if out is None else copy_to_out("addr_", result, out, True)


def renorm_(
    input: Tensor, p: float, dim: int = None, maxnorm: float = None, *, axis: int | None = None
) -> Tensor:
    """`renorm`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "renorm_", "input"):
        return redirect(renorm_, locals())
    out = input
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "renorm_")
    if dim is None or maxnorm is None:
        refuse_missing("renorm_", dim=dim, maxnorm=maxnorm)
    if type(p) is not float:
        p = float(number(p, "renorm_").real)
    if type(dim) is not int:
        dim = integer(dim, "renorm_")
    if type(maxnorm) is not float:
        maxnorm = float(number(maxnorm, "renorm_").real)
    try:
        result = renorm(input, p, dim, maxnorm)
        return result if out is None else copy_to_out("renorm_", result, out)
    except MemoryError as error:
        make_room(error)
    result = renorm(input, p, dim, maxnorm)
    return result if out is None else copy_to_out("renorm_", result, out)


def copy_(self: Tensor, other: Tensor | Number, non_blocking: bool = False) -> Tensor:
    """Overwrite the elements with those of `other`, broadcast and cast as needed."""
    if type(other) not in PLAIN and overrides(other):
        return redirect(copy_, locals())
    try:
        return copy_into(self, other) if isinstance(other, Tensor) else _copy_number(self, other)
    except MemoryError as error:
        make_room(error)
    return _copy_(self, other, non_blocking)


def fill_diagonal_(self: Tensor, fill_value: Number | Tensor, wrap: bool = False) -> Tensor:
    """Set the elements whose indices are all equal. With `wrap`, a tall matrix starts again."""
    if type(fill_value) not in NUMBER_TYPES:
        fill_value = number(fill_value, "fill_diagonal_")
    try:
        return _fill_diagonal_(self, fill_value, wrap)
    except MemoryError as error:
        make_room(error)
    return _fill_diagonal_(self, fill_value, wrap)


def __reversed__(self: Tensor) -> Tensor:
    """A copy with the first dimension in reverse order."""
    try:
        return clone_of(self[::-1]) if self._layout.ndim else self
    except MemoryError as error:
        make_room(error)
    return __reversed___(self)


def repeat(self: Tensor, *sizes: Sizes, repeats: Sequence[int] | None = None) -> Tensor:
    """A copy with the whole tensor repeated so many times along each dimension."""
    for each in sizes or (None,):
        if type(each) is not int or repeats is not None:
            repeats = spread(sizes, repeats, "repeat")
            break
    else:
        repeats = sizes
    try:
        return _copy_repeats(self, *_tiling_layouts(self._layout, repeats))
    except MemoryError as error:
        make_room(error)
    return _repeat(self, repeats)


def tril_(input: Tensor, diagonal: int = 0) -> Tensor:
    """`tril`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tril_", "input"):
        return redirect(tril_, locals())
    out = input
    if type(diagonal) is not int:
        diagonal = integer(diagonal, "tril_")
    try:
        result = _triangle("tril", _LOWER, input, diagonal)
        return result if out is None else copy_to_out("tril_", result, out)
    except MemoryError as error:
        make_room(error)
    result = tril(input, diagonal)
    return result if out is None else copy_to_out("tril_", result, out)


def triu_(input: Tensor, diagonal: int = 0) -> Tensor:
    """`triu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "triu_", "input"):
        return redirect(triu_, locals())
    out = input
    if type(diagonal) is not int:
        diagonal = integer(diagonal, "triu_")
    try:
        result = _triangle("triu", _UPPER, input, diagonal)
        return result if out is None else copy_to_out("triu_", result, out)
    except MemoryError as error:
        make_room(error)
    result = triu(input, diagonal)
    return result if out is None else copy_to_out("triu_", result, out)


def split(self: Tensor, split_size: Sizes, dim: int = 0, *, axis: int | None = None) -> Tensors:
    """Views of one length (the last may be shorter), or of each length in a list."""
    if axis is not None:
        dim = by_numpy_name(axis, dim, 0, "split")
    if type(dim) is not int:
        dim = integer(dim, "split")
    try:
        return _split(self, split_size, dim)
    except MemoryError as error:
        make_room(error)
    return split_method(self, split_size, dim)


def transpose_(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """`transpose`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "transpose_", "input"):
        return redirect(transpose_, locals())
    if type(dim0) is not int:
        dim0 = integer(dim0, "transpose_")
    if type(dim1) is not int:
        dim1 = integer(dim1, "transpose_")
    try:
        result = view_of(input, views.transpose(input._layout, dim0, dim1))
        input._layout, input._address = result._layout, result._address
        return input
    except MemoryError as error:
        make_room(error)
    result = transpose(input, dim0, dim1)
    input._layout, input._address = result._layout, result._address
    return input


def swapaxes_(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """`swapaxes`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "swapaxes_", "input"):
        return redirect(swapaxes_, locals())
    if type(axis0) is not int:
        axis0 = integer(axis0, "swapaxes_")
    if type(axis1) is not int:
        axis1 = integer(axis1, "swapaxes_")
    try:
        result = transpose(input, axis0, axis1)
        input._layout, input._address = result._layout, result._address
        return input
    except MemoryError as error:
        make_room(error)
    result = swapaxes(input, axis0, axis1)
    input._layout, input._address = result._layout, result._address
    return input


def t_(input: Tensor) -> Tensor:
    """`t`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "t_", "input"):
        return redirect(t_, locals())
    try:
        result = view_of(input, views.t(input._layout))
        input._layout, input._address = result._layout, result._address
        return input
    except MemoryError as error:
        make_room(error)
    result = t(input)
    input._layout, input._address = result._layout, result._address
    return input


def unsqueeze_(input: Tensor, dim: int = None, axis: int | None = None) -> Tensor:
    """`unsqueeze`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unsqueeze_", "input"):
        return redirect(unsqueeze_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "unsqueeze_")
    if dim is None:
        refuse_missing("unsqueeze_", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "unsqueeze_")
    try:
        result = view_of(input, views.unsqueeze(input._layout, dim))
        input._layout, input._address = result._layout, result._address
        return input
    except MemoryError as error:
        make_room(error)
    result = unsqueeze(input, dim)
    input._layout, input._address = result._layout, result._address
    return input


def squeeze_(
    input: Tensor, *dims: Any, dim: Sizes | None = None, axis: Sizes | None = None
) -> Tensor:
    """`squeeze`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "squeeze_", "input"):
        return redirect(squeeze_, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "squeeze_")
    try:
        result = squeeze(input, *dims, dim=dim)
        input._layout, input._address = result._layout, result._address
        return input
    except MemoryError as error:
        make_room(error)
    result = squeeze(input, *dims, dim=dim)
    input._layout, input._address = result._layout, result._address
    return input


def expand(input: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor:
    """A view that repeats dimensions of size 1, and adds new ones in front. -1 keeps a size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "expand", "input"):
        return redirect(expand, locals())
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "expand")
            break
    else:
        size = sizes
    try:
        return view_of(input, views.expand(input._layout, size))
    except MemoryError as error:
        make_room(error)
    return _expand(input, size)


def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """`expand` to another tensor's shape."""
    if type(other) not in PLAIN_TENSORS and takes_over(other, "expand_as", "other"):
        return redirect(expand_as, locals())
    try:
        return _expand(self, other._layout.shape)
    except MemoryError as error:
        make_room(error)
    return _expand_as(self, other)


def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A view of the windows of `size` elements, `step` apart, in a new last dimension."""
    if type(dimension) is not int:
        dimension = integer(dimension, "unfold")
    if type(size) is not int:
        size = integer(size, "unfold")
    if type(step) is not int:
        step = integer(step, "unfold")
    try:
        return view_of(self, views.unfold(self._layout, dimension, size, step))
    except MemoryError as error:
        make_room(error)
    return _unfold(self, dimension, size, step)


def view_as(self: Tensor, other: Tensor) -> Tensor:
    """`view` in another tensor's shape."""
    if type(other) not in PLAIN_TENSORS and takes_over(other, "view_as", "other"):
        return redirect(view_as, locals())
    try:
        return view_of(self, reshaping.view(self._layout, other._layout.shape))
    except MemoryError as error:
        make_room(error)
    return _view_as(self, other)


def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """`reshape` to another tensor's shape."""
    if type(other) not in PLAIN_TENSORS and takes_over(other, "reshape_as", "other"):
        return redirect(reshape_as, locals())
    try:
        return reshape(self, other._layout.shape)
    except MemoryError as error:
        make_room(error)
    return _reshape_as(self, other)


def uniform_(
    self: Tensor,
    low: float = 0,
    /,
    to: float = 1,
    *,
    generator: Generator | None = None,
    **keywords: float,
) -> Tensor:
    """Fill with numbers drawn evenly between two limits, whose names are `from` and `to`."""
    if type(low) is not float:
        low = float(number(low, "uniform_").real)
    if type(to) is not float:
        to = float(number(to, "uniform_").real)
    try:
        return _uniform_(self, low, to, generator=generator, **keywords)
    except MemoryError as error:
        make_room(error)
    return _uniform_(self, low, to, generator=generator, **keywords)


def exponential_(self: Tensor, lambd: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with the waiting times between events that come at the rate `lambd`."""
    if type(lambd) is not float:
        lambd = float(number(lambd, "exponential_").real)
    try:
        return _exponential_(self, lambd, generator=generator)
    except MemoryError as error:
        make_room(error)
    return _exponential_(self, lambd, generator=generator)


def bernoulli_(
    self: Tensor, p: float | Tensor = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fill with ones at the probability `p`, and otherwise zeros."""
    if type(p) not in PLAIN and overrides(p):
        return redirect(bernoulli_, locals())
    try:
        return _bernoulli_(self, p, generator=generator)
    except MemoryError as error:
        make_room(error)
    return _bernoulli_(self, p, generator=generator)


def log_normal_(
    self: Tensor, mean: float = 1, std: float = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers whose logarithms are drawn from a normal distribution."""
    if type(mean) is not float:
        mean = float(number(mean, "log_normal_").real)
    if type(std) is not float:
        std = float(number(std, "log_normal_").real)
    try:
        return _log_normal_(self, mean, std, generator=generator)
    except MemoryError as error:
        make_room(error)
    return _log_normal_(self, mean, std, generator=generator)


def cauchy_(
    self: Tensor, median: float = 0, sigma: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with draws from a Cauchy distribution, half of which are within `sigma` of `median`."""
    if type(median) is not float:
        median = float(number(median, "cauchy_").real)
    if type(sigma) is not float:
        sigma = float(number(sigma, "cauchy_").real)
    try:
        return _cauchy_(self, median, sigma, generator=generator)
    except MemoryError as error:
        make_room(error)
    return _cauchy_(self, median, sigma, generator=generator)


def geometric_(self: Tensor, p: float, *, generator: Generator | None = None) -> Tensor:
    """Fill with the numbers of trials up to the first success, whose probability is `p`."""
    if type(p) is not float:
        p = float(number(p, "geometric_").real)
    try:
        return _geometric_(self, p, generator=generator)
    except MemoryError as error:
        make_room(error)
    return _geometric_(self, p, generator=generator)


def cumsum_(
    input: Tensor, dim: int = None, *, dtype: DType | None = None, axis: int | None = None
) -> Tensor:
    """`cumsum`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cumsum_", "input"):
        return redirect(cumsum_, locals())
    out = input
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "cumsum_")
    if dim is None:
        refuse_missing("cumsum_", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "cumsum_")
    if dtype is not None:
        dtype = as_dtype(dtype, "cumsum_")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "cumsum_", "out").dtype
    try:
        result = run_scan(Scan, CUMSUM, input, dim, dtype or accumulator(input._type.dtype))
        return result if out is None else copy_to_out("cumsum_", result, out)
    except MemoryError as error:
        make_room(error)
    result = cumsum(input, dim, dtype=dtype)
    return result if out is None else copy_to_out("cumsum_", result, out)


def cumprod_(
    input: Tensor, dim: int = None, *, dtype: DType | None = None, axis: int | None = None
) -> Tensor:
    """`cumprod`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cumprod_", "input"):
        return redirect(cumprod_, locals())
    out = input
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "cumprod_")
    if dim is None:
        refuse_missing("cumprod_", dim=dim)
    if type(dim) is not int:
        dim = integer(dim, "cumprod_")
    if dtype is not None:
        dtype = as_dtype(dtype, "cumprod_")
    if out is not None and dtype is None:
        dtype = check_tensor(out, "cumprod_", "out").dtype
    try:
        result = run_scan(Scan, CUMPROD, input, dim, dtype or accumulator(input._type.dtype))
        return result if out is None else copy_to_out("cumprod_", result, out)
    except MemoryError as error:
        make_room(error)
    result = cumprod(input, dim, dtype=dtype)
    return result if out is None else copy_to_out("cumprod_", result, out)


def to_sparse(
    input: Tensor,
    sparse_dim: int | None = None,
    *,
    layout: formats.layout | None = None,
    blocksize: None = None,
    dense_dim: int | None = None,
) -> Tensor:
    """A sparse copy, whose first `sparse_dim` dimensions are indexed. By default all are."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "to_sparse", "input"):
        return redirect(to_sparse, locals())
    if sparse_dim is not None:
        if type(sparse_dim) is not int:
            sparse_dim = integer(sparse_dim, "to_sparse")
    if dense_dim is not None:
        if type(dense_dim) is not int:
            dense_dim = integer(dense_dim, "to_sparse")
    try:
        return _to_sparse(
            input, sparse_dim, layout=layout, blocksize=blocksize, dense_dim=dense_dim
        )
    except MemoryError as error:
        make_room(error)
    return _to_sparse(input, sparse_dim, layout=layout, blocksize=blocksize, dense_dim=dense_dim)


def to_sparse_coo(input: Tensor) -> Tensor:
    """`to_sparse`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "to_sparse_coo", "input"):
        return redirect(to_sparse_coo, locals())
    try:
        return _to_sparse(input)
    except MemoryError as error:
        make_room(error)
    return _to_sparse_coo(input)


def to_dense(
    input: Tensor, dtype: DType | None = None, *, masked_grad: bool | None = None
) -> Tensor:
    """A dense copy of a sparse tensor. A dense one is returned itself."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "to_dense", "input"):
        return redirect(to_dense, locals())
    if dtype is not None:
        dtype = as_dtype(dtype, "to_dense")
    try:
        return input if dtype is None else input.to(dtype)
    except MemoryError as error:
        make_room(error)
    return _to_dense(input, dtype, masked_grad=masked_grad)


def sparse_dim(input: Tensor) -> int:
    """How many dimensions are indexed: 0, unless the tensor is sparse."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sparse_dim", "input"):
        return redirect(sparse_dim, locals())
    try:
        return 0
    except MemoryError as error:
        make_room(error)
    return _sparse_dim(input)


def dense_dim(input: Tensor) -> int:
    """How many dimensions are not indexed: all, unless the tensor is sparse."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dense_dim", "input"):
        return redirect(dense_dim, locals())
    try:
        return input._layout.ndim
    except MemoryError as error:
        make_room(error)
    return _dense_dim(input)


def coalesce(input: Tensor) -> Tensor:
    """A sparse tensor with its indices in order, and the values of equal ones added up."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "coalesce", "input"):
        return redirect(coalesce, locals())
    try:
        return _needs_sparse("coalesce")
    except MemoryError as error:
        make_room(error)
    return _coalesce(input)


def is_coalesced(input: Tensor) -> bool:
    """Whether the indices of a sparse tensor are known to be distinct and in order."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "is_coalesced", "input"):
        return redirect(is_coalesced, locals())
    try:
        return _needs_sparse("is_coalesced")
    except MemoryError as error:
        make_room(error)
    return _is_coalesced(input)


def indices(input: Tensor) -> Tensor:
    """The indices of a coalesced sparse tensor, a column for each value."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "indices", "input"):
        return redirect(indices, locals())
    try:
        return _needs_sparse("indices")
    except MemoryError as error:
        make_room(error)
    return _indices(input)


def values(input: Tensor) -> Tensor:
    """The values of a coalesced sparse tensor."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "values", "input"):
        return redirect(values, locals())
    try:
        return _needs_sparse("values")
    except MemoryError as error:
        make_room(error)
    return _values(input)


def untyped_storage(self: Tensor) -> UntypedStorage:
    """All the memory that this tensor shares with its views, as bytes."""
    try:
        return untyped_of(self)
    except MemoryError as error:
        make_room(error)
    return _untyped_storage(self)


def storage(self: Tensor) -> TypedStorage:
    """All the memory that this tensor shares with its views, as elements of its dtype."""
    try:
        return typed_of(self)
    except MemoryError as error:
        make_room(error)
    return _storage(self)


def storage_type(self: Tensor) -> Any:
    """The classic class for this tensor's storage, such as `FloatStorage`; None on a GPU."""
    try:
        return classic_type_of(typed_of(self))
    except MemoryError as error:
        make_room(error)
    return _storage_type(self)


def is_shared(self: Tensor) -> bool:
    """Whether other processes can be given the memory itself. As in PyTorch, True on a GPU."""
    try:
        return self.device.type == "cuda" or piece_of(self._storage) is not None
    except MemoryError as error:
        make_room(error)
    return _is_shared(self)


def type_as(self: Tensor, other: Tensor) -> Tensor:
    """Convert to another tensor's dtype and device."""
    if type(other) not in PLAIN_TENSORS and takes_over(other, "type_as", "other"):
        return redirect(type_as, locals())
    try:
        return convert(self, other._type)
    except MemoryError as error:
        make_room(error)
    return _type_as(self, other)


def cpu(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """The tensor in host memory."""
    try:
        return convert(self, HOST_TYPES[self._type.dtype], memory_format)
    except MemoryError as error:
        make_room(error)
    return _cpu(self, memory_format=memory_format)


def bool_(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.bool)`."""
    return convert(self, self._type.siblings[dtypes.bool_], memory_format)


def byte(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.uint8)`."""
    return convert(self, self._type.siblings[dtypes.uint8], memory_format)


def char(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.int8)`."""
    return convert(self, self._type.siblings[dtypes.int8], memory_format)


def short(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.int16)`."""
    return convert(self, self._type.siblings[dtypes.int16], memory_format)


def int_(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.int32)`."""
    return convert(self, self._type.siblings[dtypes.int32], memory_format)


def long(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.int64)`."""
    return convert(self, self._type.siblings[dtypes.int64], memory_format)


def half(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.float16)`."""
    return convert(self, self._type.siblings[dtypes.float16], memory_format)


def bfloat16(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.bfloat16)`."""
    return convert(self, self._type.siblings[dtypes.bfloat16], memory_format)


def float_(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.float32)`."""
    return convert(self, self._type.siblings[dtypes.float32], memory_format)


def double(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.float64)`."""
    return convert(self, self._type.siblings[dtypes.float64], memory_format)


def cfloat(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.complex64)`."""
    return convert(self, self._type.siblings[dtypes.complex64], memory_format)


def cdouble(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`to(torch.complex128)`."""
    return convert(self, self._type.siblings[dtypes.complex128], memory_format)


def is_pinned(self: Tensor, device: object = None) -> bool:
    """Always False: there is no pinned memory."""
    try:
        return False
    except MemoryError as error:
        make_room(error)
    return _is_pinned(self, device)


def dim(self: Tensor) -> int:
    """The number of dimensions."""
    try:
        return self._layout.ndim
    except MemoryError as error:
        make_room(error)
    return _dim(self)


def element_size(self: Tensor) -> int:
    """The size of one element in bytes."""
    try:
        return self._type.width
    except MemoryError as error:
        make_room(error)
    return _element_size(self)


@overload
def size(self: Tensor, dim: None = None) -> Size: ...
@overload
def size(self: Tensor, dim: int) -> int: ...
def size(self: Tensor, dim: int | None = None, axis: int | None = None) -> Size | int:
    """The shape, or the size of one dimension."""
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "size")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "size")
    try:
        return (
            self._layout._size or self._layout.size()
            if dim is None
            else self._layout.shape[
                dim if -(n := self._layout.ndim) <= dim < n else existing_dim(dim, n, "size")
            ]
        )
    except MemoryError as error:
        make_room(error)
    return _size(self, dim)


@overload
def stride(self: Tensor, dim: None = None) -> Ints: ...
@overload
def stride(self: Tensor, dim: int) -> int: ...
def stride(self: Tensor, dim: int | None = None, axis: int | None = None) -> Ints | int:
    """How many elements apart neighbours lie: along each dimension, or along one."""
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "stride")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "stride")
    try:
        return (
            self._layout.strides
            if dim is None
            else self._layout.strides[
                dim if -(n := self._layout.ndim) <= dim < n else existing_dim(dim, n, "stride")
            ]
        )
    except MemoryError as error:
        make_room(error)
    return _stride(self, dim)


def storage_offset(self: Tensor) -> int:
    """How many elements into its storage the tensor starts."""
    try:
        return (self._address - self._storage.address) // self._type.width
    except MemoryError as error:
        make_room(error)
    return _storage_offset(self)


def data_ptr(self: Tensor) -> int:
    """The address of the first element; 0 if there is none."""
    try:
        return hand_out_pointer(self)._address if self._layout.numel and (not self.is_meta) else 0
    except MemoryError as error:
        make_room(error)
    return _data_ptr(self)


def __sizeof__(self: Tensor) -> int:
    """It counts the elements, since Dask spills and places a result by `sys.getsizeof`."""
    try:
        return object.__sizeof__(self) + min(self.nbytes, self._storage.nbytes)
    except MemoryError as error:
        make_room(error)
    return __sizeof___(self)


def resize_(
    self: Tensor,
    *sizes: Sizes,
    size: Sequence[int] | None = None,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Take a dense shape, from the same place in the storage. New elements are not initialised.

    If the storage is too small, it grows, and the tensor's views follow it to its new memory.
    """
    for each in sizes or (None,):
        if type(each) is not int or size is not None:
            size = spread(sizes, size, "resize_")
            break
    else:
        size = sizes
    try:
        return _resize_(self, size, memory_format=memory_format)
    except MemoryError as error:
        make_room(error)
    return _resize_(self, size, memory_format=memory_format)


def set_(
    self: Tensor,
    source: Tensor | StorageBase | None = None,
    storage_offset: int = 0,
    size: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
) -> Tensor:
    """Become a view of another tensor, of a storage or of a part of either; or else empty."""
    if type(source) not in PLAIN and overrides(source):
        return redirect(set_, locals())
    if type(storage_offset) is not int:
        storage_offset = integer(storage_offset, "set_")
    if size is not None:
        size = integers(size, "set_")
    if stride is not None:
        stride = integers(stride, "set_")
    try:
        return _set_(self, source, storage_offset, size, stride)
    except MemoryError as error:
        make_room(error)
    return _set_(self, source, storage_offset, size, stride)


def is_set_to(self: Tensor, tensor: Tensor) -> bool:
    """Whether both are the same window onto the same storage."""
    if type(tensor) not in PLAIN_TENSORS and takes_over(tensor, "is_set_to", "tensor"):
        return redirect(is_set_to, locals())
    try:
        return _is_set_to(self, tensor)
    except MemoryError as error:
        make_room(error)
    return _is_set_to(self, tensor)


def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    """`np.asarray(tensor)` shares the tensor's memory unless asked for a copy or another dtype."""
    try:
        return np.array(_numpy(self), dtype, copy=copy)
    except MemoryError as error:
        make_room(error)
    return __array___(self, dtype, copy)


def tolist(self: Tensor) -> Any:
    """The values as nested lists of Python numbers."""
    try:
        return readable(self).tolist()
    except MemoryError as error:
        make_room(error)
    return _tolist(self)


def apply_(self: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    """Replace each element by what a Python function gives for it. `elementwise` is far quicker."""
    try:
        return _map("apply_", callable, self)
    except MemoryError as error:
        make_room(error)
    return _apply_(self, callable)


def map_(self: Tensor, tensor: Tensor, callable: Callable[[Any, Any], Any]) -> Tensor:
    """`apply_`, with the element of another tensor, which broadcasts, as a second argument."""
    if type(tensor) not in PLAIN_TENSORS and takes_over(tensor, "map_", "tensor"):
        return redirect(map_, locals())
    try:
        return _map("map_", callable, self, tensor)
    except MemoryError as error:
        make_room(error)
    return _map_(self, tensor, callable)


def map2_(self: Tensor, x: Tensor, y: Tensor, callable: Callable[[Any, Any, Any], Any]) -> Tensor:
    """`map_` with two other tensors."""
    if type(x) not in PLAIN_TENSORS and takes_over(x, "map2_", "x"):
        return redirect(map2_, locals())
    if type(y) not in PLAIN_TENSORS and takes_over(y, "map2_", "y"):
        return redirect(map2_, locals())
    try:
        return _map("map2_", callable, self, x, y)
    except MemoryError as error:
        make_room(error)
    return _map2_(self, x, y, callable)


def __int__(self: Tensor) -> int:
    try:
        return int(_real_(self))
    except MemoryError as error:
        make_room(error)
    return __int___(self)


def __float__(self: Tensor) -> float:
    try:
        return float(_real_(self))
    except MemoryError as error:
        make_room(error)
    return __float___(self)


def __complex__(self: Tensor) -> complex:
    try:
        return complex(_only(self))
    except MemoryError as error:
        make_room(error)
    return __complex___(self)


class Methods:
    """Type checkers and editors see this as the base class of Tensor."""

    H = property(_H)
    T = property(_T)
    __abs__ = _functions.abs
    __add__ = __add__
    __and__ = __and__
    __array__ = __array__
    __array_ufunc__ = __array_ufunc___
    __bool__ = __bool___
    __complex__ = __complex__
    __contains__ = __contains__
    __copy__ = __copy___
    __cuda_array_interface__ = property(export)
    __deepcopy__ = __deepcopy___
    __delitem__ = __delitem___
    __dlpack__ = __dlpack__
    __dlpack_device__ = __dlpack_device__
    __eq__ = __eq__
    __float__ = __float__
    __floordiv__ = __floordiv__
    __format__ = __format___
    __ge__ = __ge__
    __getitem__ = __getitem___
    __getstate__ = __getstate___
    __gt__ = __gt__
    __hash__ = object.__hash__
    __iadd__ = __iadd__
    __iand__ = __iand__
    __ifloordiv__ = __ifloordiv__
    __ilshift__ = __ilshift__
    __imod__ = __imod__
    __imul__ = __imul__
    __index__ = __index___
    __int__ = __int__
    __invert__ = _functions.bitwise_not
    __ior__ = __ior__
    __ipow__ = __ipow__
    __irshift__ = __irshift__
    __isub__ = __isub__
    __iter__ = __iter___
    __itruediv__ = __itruediv__
    __ixor__ = __ixor__
    __le__ = __le__
    __len__ = __len___
    __lshift__ = __lshift__
    __lt__ = __lt__
    __matmul__ = __matmul__
    __mod__ = __mod__
    __mul__ = __mul__
    __ne__ = __ne__
    __neg__ = _functions.neg
    __new__ = staticmethod(construct)
    __or__ = __or__
    __pos__ = _functions.positive
    __pow__ = __pow__
    __radd__ = __add__
    __rand__ = __rand__
    __reduce_ex__ = __reduce_ex___
    __repr__ = __repr___
    __reversed__ = __reversed__
    __rfloordiv__ = __rfloordiv__
    __rlshift__ = __rlshift__
    __rmatmul__ = __rmatmul__
    __rmod__ = __rmod__
    __rmul__ = __mul__
    __ror__ = __ror__
    __rpow__ = __rpow__
    __rrshift__ = __rrshift__
    __rshift__ = __rshift__
    __rsub__ = __rsub__
    __rtruediv__ = __rtruediv___
    __rxor__ = __rxor__
    __setitem__ = __setitem___
    __sizeof__ = __sizeof__
    __sub__ = __sub__
    __truediv__ = __truediv__
    __xor__ = __xor__
    _numba_type_ = property(numba_type)
    abs = _functions.abs
    abs_ = _functions.abs_
    absolute = _functions.absolute
    absolute_ = absolute_
    acos = _functions.acos
    acos_ = _functions.acos_
    acosh = _functions.acosh
    acosh_ = _functions.acosh_
    add = _functions.add
    add_ = add_
    addbmm = _functions.addbmm
    addbmm_ = addbmm_
    addcdiv = _functions.addcdiv
    addcdiv_ = addcdiv_
    addcmul = _functions.addcmul
    addcmul_ = addcmul_
    addmm = _functions.addmm
    addmm_ = addmm_
    addmv = _functions.addmv
    addmv_ = _functions.addmv_
    addr = _functions.addr
    addr_ = addr_
    adjoint = _functions.adjoint
    all = _functions.all
    allclose = _functions.allclose
    amax = _functions.amax
    amin = _functions.amin
    aminmax = _functions.aminmax
    angle = _functions.angle
    any = _functions.any
    apply_ = apply_
    arccos = _functions.acos
    arccos_ = _functions.acos_
    arccosh = _functions.acosh
    arccosh_ = _functions.acosh_
    arcsin = _functions.asin
    arcsin_ = _functions.asin_
    arcsinh = _functions.asinh
    arcsinh_ = _functions.asinh_
    arctan = _functions.atan
    arctan2 = _functions.atan2
    arctan2_ = atan2_
    arctan_ = _functions.atan_
    arctanh = _functions.atanh
    arctanh_ = _functions.atanh_
    argmax = _functions.argmax
    argmin = _functions.argmin
    argsort = _functions.argsort
    argwhere = _functions.argwhere
    as_strided = _functions.as_strided
    as_strided_ = _functions.as_strided_
    as_strided_scatter = _functions.as_strided_scatter
    asin = _functions.asin
    asin_ = _functions.asin_
    asinh = _functions.asinh
    asinh_ = _functions.asinh_
    atan = _functions.atan
    atan2 = _functions.atan2
    atan2_ = atan2_
    atan_ = _functions.atan_
    atanh = _functions.atanh
    atanh_ = _functions.atanh_
    baddbmm = _functions.baddbmm
    baddbmm_ = baddbmm_
    bernoulli = _functions.bernoulli
    bernoulli_ = bernoulli_
    bfloat16 = bfloat16
    bincount = _functions.bincount
    bitwise_and = _functions.bitwise_and
    bitwise_and_ = bitwise_and_
    bitwise_left_shift = _functions.bitwise_left_shift
    bitwise_left_shift_ = bitwise_left_shift_
    bitwise_not = _functions.bitwise_not
    bitwise_not_ = bitwise_not_
    bitwise_or = _functions.bitwise_or
    bitwise_or_ = bitwise_or_
    bitwise_right_shift = _functions.bitwise_right_shift
    bitwise_right_shift_ = bitwise_right_shift_
    bitwise_xor = _functions.bitwise_xor
    bitwise_xor_ = bitwise_xor_
    bmm = _functions.bmm
    bool = bool_
    broadcast_to = _functions.broadcast_to
    byte = byte
    cauchy_ = cauchy_
    cdouble = cdouble
    ceil = _functions.ceil
    ceil_ = _functions.ceil_
    cfloat = cfloat
    char = char
    cholesky = _functions.cholesky
    cholesky_inverse = _functions.cholesky_inverse
    cholesky_solve = _functions.cholesky_solve
    chunk = _functions.chunk
    clamp = _functions.clamp
    clamp_ = _functions.clamp_
    clamp_max = _functions.clamp_max
    clamp_max_ = _functions.clamp_max_
    clamp_min = _functions.clamp_min
    clamp_min_ = _functions.clamp_min_
    clip = _functions.clamp
    clip_ = _functions.clamp_
    clone = _functions.clone
    coalesce = coalesce
    conj = _functions.conj
    conj_physical = _functions.conj_physical
    conj_physical_ = _functions.conj_physical_
    contiguous = _contiguous
    copy_ = copy_
    copysign = _functions.copysign
    copysign_ = copysign_
    corrcoef = _functions.corrcoef
    cos = _functions.cos
    cos_ = _functions.cos_
    cosh = _functions.cosh
    cosh_ = _functions.cosh_
    count_nonzero = _functions.count_nonzero
    cov = _functions.cov
    cpu = cpu
    cross = _functions.cross
    cuda = _cuda
    cummax = _functions.cummax
    cummin = _functions.cummin
    cumprod = _functions.cumprod
    cumprod_ = cumprod_
    cumsum = _functions.cumsum
    cumsum_ = cumsum_
    data = property(detach, _take_over)
    data_ptr = data_ptr
    deg2rad = _functions.deg2rad
    deg2rad_ = _functions.deg2rad_
    dense_dim = dense_dim
    det = _functions.det
    detach = _functions.detach
    detach_ = _functions.detach_
    diag = _functions.diag
    diag_embed = _functions.diag_embed
    diagflat = _functions.diagflat
    diagonal = _functions.diagonal
    diagonal_scatter = _functions.diagonal_scatter
    diff = _functions.diff
    digamma = _functions.digamma
    digamma_ = digamma_
    dim = dim
    dim_order = _dim_order
    dist = _functions.dist
    div = _functions.div
    div_ = div_
    divide = _functions.div
    divide_ = div_
    dot = _functions.dot
    double = double
    dsplit = _functions.dsplit
    element_size = element_size
    eq = _functions.eq
    eq_ = eq_
    equal = _functions.equal
    erf = _functions.erf
    erf_ = _functions.erf_
    erfc = _functions.erfc
    erfc_ = _functions.erfc_
    erfinv = _functions.erfinv
    erfinv_ = erfinv_
    exp = _functions.exp
    exp2 = _functions.exp2
    exp2_ = _functions.exp2_
    exp_ = _functions.exp_
    expand = expand
    expand_as = expand_as
    expm1 = _functions.expm1
    expm1_ = _functions.expm1_
    exponential_ = exponential_
    fill_ = _functions.fill_
    fill_diagonal_ = fill_diagonal_
    fix = _functions.trunc
    fix_ = _functions.trunc_
    flatten = _functions.flatten
    flip = _functions.flip
    fliplr = _functions.fliplr
    flipud = _functions.flipud
    float = float_
    float_power = _functions.float_power
    float_power_ = float_power_
    floor = _functions.floor
    floor_ = _functions.floor_
    floor_divide = _functions.floor_divide
    floor_divide_ = floor_divide_
    fmax = _functions.fmax
    fmin = _functions.fmin
    fmod = _functions.fmod
    fmod_ = fmod_
    frac = _functions.frac
    frac_ = _functions.frac_
    frexp = _functions.frexp
    gather = _functions.gather
    gcd = _functions.gcd
    gcd_ = _functions.gcd_
    ge = _functions.ge
    ge_ = ge_
    geometric_ = geometric_
    geqrf = _functions.geqrf
    ger = _functions.outer
    get_device = _functions.get_device
    grad_dtype = property(_grad_dtype)
    grad_fn = property(_grad_fn)
    greater = _functions.gt
    greater_ = gt_
    greater_equal = _functions.ge
    greater_equal_ = ge_
    gt = _functions.gt
    gt_ = gt_
    half = half
    hardshrink = _functions.hardshrink
    heaviside = _functions.heaviside
    heaviside_ = heaviside_
    histc = _functions.histc
    histogram = _functions.histogram
    hsplit = _functions.hsplit
    hypot = _functions.hypot
    hypot_ = hypot_
    i0 = _functions.i0
    i0_ = _functions.i0_
    igamma = _functions.igamma
    igamma_ = igamma_
    igammac = _functions.igammac
    igammac_ = igammac_
    imag = property(_imag, lambda self, value: _imag(self).__setitem__(..., value))
    index_add = _functions.index_add
    index_add_ = index_add_
    index_copy = _functions.index_copy
    index_copy_ = index_copy_
    index_fill = _functions.index_fill
    index_fill_ = index_fill_
    index_put = _functions.index_put
    index_put_ = _functions.index_put_
    index_reduce = _functions.index_reduce
    index_reduce_ = index_reduce_
    index_select = _functions.index_select
    indices = indices
    inner = _functions.inner
    int = int_
    inverse = _functions.inverse
    is_coalesced = is_coalesced
    is_complex = _functions.is_complex
    is_conj = _functions.is_conj
    is_contiguous = _is_contiguous
    is_floating_point = _functions.is_floating_point
    is_inference = _functions.is_inference
    is_ipu = property(_is_special)
    is_leaf = property(_is_leaf)
    is_maia = property(_is_special)
    is_mkldnn = property(_is_special)
    is_mps = property(_is_special)
    is_mtia = property(_is_special)
    is_neg = _functions.is_neg
    is_nested = property(_is_special)
    is_nonzero = _functions.is_nonzero
    is_pinned = is_pinned
    is_quantized = property(_is_special)
    is_same_size = _functions.is_same_size
    is_set_to = is_set_to
    is_shared = is_shared
    is_signed = _functions.is_signed
    is_sparse = property(_is_sparse)
    is_sparse_csr = property(_is_special)
    is_vulkan = property(_is_special)
    is_xla = property(_is_special)
    is_xpu = property(_is_special)
    isclose = _functions.isclose
    isfinite = _functions.isfinite
    isinf = _functions.isinf
    isnan = _functions.isnan
    isneginf = _functions.isneginf
    isposinf = _functions.isposinf
    isreal = _functions.isreal
    istft = _functions.istft
    item = _item
    kron = _functions.kron
    kthvalue = _functions.kthvalue
    layout_info = _layout_info
    lcm = _functions.lcm
    lcm_ = _functions.lcm_
    ldexp = _functions.ldexp
    ldexp_ = _functions.ldexp_
    le = _functions.le
    le_ = le_
    lerp = _functions.lerp
    lerp_ = lerp_
    less = _functions.lt
    less_ = lt_
    less_equal = _functions.le
    less_equal_ = le_
    lgamma = _functions.lgamma
    lgamma_ = lgamma_
    log = _functions.log
    log10 = _functions.log10
    log10_ = _functions.log10_
    log1p = _functions.log1p
    log1p_ = _functions.log1p_
    log2 = _functions.log2
    log2_ = _functions.log2_
    log_ = _functions.log_
    log_normal_ = log_normal_
    log_softmax = _functions.log_softmax
    logaddexp = _functions.logaddexp
    logaddexp2 = _functions.logaddexp2
    logcumsumexp = _functions.logcumsumexp
    logdet = _functions.logdet
    logical_and = _functions.logical_and
    logical_and_ = logical_and_
    logical_not = _functions.logical_not
    logical_not_ = logical_not_
    logical_or = _functions.logical_or
    logical_or_ = logical_or_
    logical_xor = _functions.logical_xor
    logical_xor_ = logical_xor_
    logit = _functions.logit
    logit_ = _functions.logit_
    logsumexp = _functions.logsumexp
    long = long
    lt = _functions.lt
    lt_ = lt_
    lu = _functions.lu
    lu_solve = _functions.lu_solve
    mH = property(_mH)
    mT = property(_mT)
    map2_ = map2_
    map_ = map_
    masked_fill = _functions.masked_fill
    masked_fill_ = masked_fill_
    masked_scatter = _functions.masked_scatter
    masked_scatter_ = masked_scatter_
    masked_select = _functions.masked_select
    matmul = _functions.matmul
    matrix_exp = _functions.matrix_exp
    matrix_power = _functions.matrix_power
    max = _functions.max
    maximum = _functions.maximum
    mean = _functions.mean
    median = _functions.median
    min = _functions.min
    minimum = _functions.minimum
    mm = _functions.mm
    mode = _functions.mode
    moveaxis = _functions.movedim
    movedim = _functions.movedim
    msort = _functions.msort
    mul = _functions.mul
    mul_ = mul_
    multinomial = _functions.multinomial
    multiply = _functions.mul
    multiply_ = mul_
    mv = _functions.mv
    mvlgamma = _functions.mvlgamma
    mvlgamma_ = mvlgamma_
    nan_to_num = _functions.nan_to_num
    nan_to_num_ = _functions.nan_to_num_
    nanmean = _functions.nanmean
    nanmedian = _functions.nanmedian
    nanquantile = _functions.nanquantile
    nansum = _functions.nansum
    narrow = _functions.narrow
    narrow_copy = _functions.narrow_copy
    ndimension = dim
    ne = _functions.ne
    ne_ = ne_
    neg = _functions.neg
    neg_ = _functions.neg_
    negative = _functions.neg
    negative_ = _functions.neg_
    nelement = _functions.numel
    new = new
    new_empty = new_empty
    new_empty_strided = new_empty_strided
    new_full = new_full
    new_ones = new_ones
    new_tensor = new_tensor
    new_zeros = new_zeros
    nextafter = _functions.nextafter
    nextafter_ = nextafter_
    nonzero = _functions.nonzero
    nonzero_static = _functions.nonzero_static
    norm = _functions.norm
    normal_ = _normal_
    not_equal = _functions.ne
    not_equal_ = ne_
    numel = _functions.numel
    numpy = _numpy
    orgqr = _functions.orgqr
    ormqr = _functions.ormqr
    outer = _functions.outer
    output_nr = property(_output_nr)
    permute = _functions.permute
    pin_memory = _pin_memory
    pinverse = _functions.pinverse
    polygamma = polygamma
    polygamma_ = polygamma_
    positive = _functions.positive
    pow = _functions.pow
    pow_ = pow_
    prelu = _functions.prelu
    prod = _functions.prod
    put = _functions.put
    put_ = put_
    qr = _functions.qr
    quantile = _functions.quantile
    rad2deg = _functions.rad2deg
    rad2deg_ = _functions.rad2deg_
    random_ = _random_
    ravel = _functions.ravel
    real = property(_real, lambda self, value: _real(self).__setitem__(..., value))
    reciprocal = _functions.reciprocal
    reciprocal_ = _functions.reciprocal_
    record_stream = _record_stream
    relu = _functions.relu
    relu_ = _functions.relu_
    remainder = _functions.remainder
    remainder_ = remainder_
    renorm = _functions.renorm
    renorm_ = renorm_
    repeat = repeat
    repeat_interleave = _functions.repeat_interleave
    reshape = _functions.reshape
    reshape_as = reshape_as
    resize_ = resize_
    resize_as_ = _functions.resize_as_
    resolve_conj = _functions.resolve_conj
    resolve_neg = _functions.resolve_conj
    retains_grad = property(_has_autograd_flag)
    roll = _functions.roll
    rot90 = _functions.rot90
    round = _functions.round
    round_ = _functions.round_
    rsqrt = _functions.rsqrt
    rsqrt_ = _functions.rsqrt_
    scatter = _functions.scatter
    scatter_ = scatter_
    scatter_add = _functions.scatter_add
    scatter_add_ = scatter_add_
    scatter_reduce = _functions.scatter_reduce
    scatter_reduce_ = scatter_reduce_
    select = _functions.select
    select_scatter = _functions.select_scatter
    set_ = set_
    sgn = _functions.sgn
    sgn_ = sgn_
    share_memory_ = _share_memory_
    short = short
    sigmoid = _functions.sigmoid
    sigmoid_ = _functions.sigmoid_
    sign = _functions.sign
    sign_ = sign_
    signbit = _functions.signbit
    sin = _functions.sin
    sin_ = _functions.sin_
    sinc = _functions.sinc
    sinc_ = _functions.sinc_
    sinh = _functions.sinh
    sinh_ = _functions.sinh_
    size = size
    slice_scatter = _functions.slice_scatter
    slogdet = _functions.slogdet
    softmax = _functions.softmax
    sort = _functions.sort
    sparse_dim = sparse_dim
    split = split
    split_with_sizes = _functions.split_with_sizes
    sqrt = _functions.sqrt
    sqrt_ = _functions.sqrt_
    square = _functions.square
    square_ = _functions.square_
    squeeze = _functions.squeeze
    squeeze_ = squeeze_
    std = _functions.std
    stft = _functions.stft
    storage = storage
    storage_offset = storage_offset
    storage_type = storage_type
    stride = stride
    sub = _functions.sub
    sub_ = sub_
    subtract = _functions.sub
    subtract_ = sub_
    sum = _functions.sum
    sum_to_size = sum_to_size
    svd = _functions.svd
    swapaxes = _functions.swapaxes
    swapaxes_ = swapaxes_
    swapdims = _functions.transpose
    swapdims_ = transpose_
    t = _functions.t
    t_ = t_
    take = _functions.take
    take_along_dim = _functions.take_along_dim
    tan = _functions.tan
    tan_ = _functions.tan_
    tanh = _functions.tanh
    tanh_ = _functions.tanh_
    tensor_split = _functions.tensor_split
    tile = _functions.tile
    to = _to
    to_dense = to_dense
    to_sparse = to_sparse
    to_sparse_coo = to_sparse_coo
    tolist = tolist
    topk = _functions.topk
    trace = _functions.trace
    transpose = _functions.transpose
    transpose_ = transpose_
    triangular_solve = _functions.triangular_solve
    tril = _functions.tril
    tril_ = tril_
    triu = _functions.triu
    triu_ = triu_
    true_divide = _functions.true_divide
    true_divide_ = true_divide_
    trunc = _functions.trunc
    trunc_ = _functions.trunc_
    type = type_
    type_as = type_as
    unbind = _functions.unbind
    unflatten = _functions.unflatten
    unfold = unfold
    uniform_ = uniform_
    unique = _functions.unique
    unique_consecutive = _functions.unique_consecutive
    unsafe_chunk = _functions.chunk
    unsafe_split = _functions.unsafe_split
    unsafe_split_with_sizes = _functions.split_with_sizes
    unsqueeze = _functions.unsqueeze
    unsqueeze_ = unsqueeze_
    untyped_storage = untyped_storage
    values = values
    var = _functions.var
    vdot = _functions.vdot
    view = _view
    view_as = view_as
    volatile = property(_has_autograd_flag)
    vsplit = _functions.vsplit
    where = where
    xlogy = _functions.xlogy
    xlogy_ = _functions.xlogy_
    zero_ = _functions.zero_


attach(Methods)


__all__ = ["Methods"]
