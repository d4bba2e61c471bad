"""The sparse tensor. It holds `nnz` entries, each a column of `indices` and a row of `values`.

The first `sparse_dim` dimensions are indexed, and the rest are those of a value. Entries with equal
indices add up. A tensor is *coalesced* if they are known to be distinct, and in order.
"""

import importlib
import math
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from ..._core import dtypes, formats
from ..._core.arguments import Ints, chosen_dims, one_or_more
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._core.promotion import number_dtype
from ..._tensor.overrides import disabled
from ..._tensor.tensor import Tensor
from ..tensor.printing import device_remarks, elements_text, with_remarks
from .barrier import WithoutMemory, refuse_sparse

_QUERIES = frozenset((
    "__len__", "dim", "element_size", "get_device", "is_complex", "is_floating_point",
    "is_pinned", "is_same_size", "is_signed", "ndimension", "numel", "requires_grad_",
    "result_type", "size", "stride",
))  # fmt: skip
"""These need only the shape, the dtype and the device."""
_CONVERSIONS = frozenset((
    "bfloat16", "bool", "byte", "cdouble", "cfloat", "char", "cpu", "cuda", "double", "float",
    "half", "int", "long", "short", "to", "type_as",
))  # fmt: skip
"""These apply to the values."""


def places_of(indices: Tensor, shape: Ints) -> Tensor:
    """For each column of indices, its position among all those of a shape, in row-major order."""
    steps = indices.new_tensor(row_major(shape[: len(indices)]).strides)
    return (indices * steps.unsqueeze(1)).sum(0)


def sparse(indices: Tensor, values: Tensor, shape: Ints, is_coalesced: bool) -> "SparseTensor":
    """A sparse tensor of parts that are known to fit one another."""
    made = object.__new__(SparseTensor)
    made._hold(indices, values, shape, is_coalesced)
    return made


class SparseTensor(WithoutMemory):
    """A tensor of the layout `sparse_coo`. `sparse_coo_tensor` and `to_sparse` make one."""

    __slots__ = ("_coordinates", "_entries", "_is_coalesced")

    def __new__(cls, *args: Any, **kwargs: Any) -> "SparseTensor":
        raise TypeError("make a sparse tensor with sparse_coo_tensor() or to_sparse()")

    def _hold(self, indices: Tensor, values: Tensor, shape: Ints, is_coalesced: bool) -> None:
        self._take_shape(shape, values._type)
        # They are aliases, so that nobody else can reshape them.
        self._coordinates = indices.as_subclass(Tensor)
        self._entries = values.as_subclass(Tensor)
        self._is_coalesced = is_coalesced or len(values) < 2

    def _with(self, indices: Tensor, values: Tensor) -> "SparseTensor":
        return sparse(indices, values, self._layout.shape, self._is_coalesced)

    @classmethod
    def __torch_function__(
        cls, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        name, kwargs = func.__name__, kwargs or {}
        first = args[0] if args and isinstance(args[0], cls) else None
        if first is not None and name in vars(cls):  # as for `torch.sum(x)`
            return getattr(first, name)(*args[1:], **kwargs)
        if first is not None and name in _CONVERSIONS:
            return first._converted(func(first._entries, *args[1:], **kwargs))
        if name in _QUERIES or name in _CONVERSIONS:
            with disabled():
                return func(*args, **kwargs)
        if name == "__get__":  # an attribute, such as `T`
            name = func.__self__.fget.__name__  # type: ignore[attr-defined]
        refuse_sparse(name)

    def _converted(self, values: Tensor) -> "SparseTensor":
        if values is self._entries:
            return self
        return self._with(self._coordinates.to(values.device, copy=True), values)

    # What it is

    is_sparse = True
    layout = formats.sparse_coo

    @property
    def nbytes(self) -> NoReturn:
        refuse_sparse("nbytes")

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self._coordinates.nbytes + self._entries.nbytes

    def type(self, dtype: Any = None, non_blocking: bool = False, **options: Any) -> Any:
        if dtype is not None:
            return self._converted(self._entries.type(dtype, **options))
        device, _, name = self._type.name.rpartition(".")
        return f"{device}.sparse.{name}"

    def is_contiguous(self, **options: Any) -> bool:
        return False

    def sparse_dim(self) -> int:
        return len(self._coordinates)

    def dense_dim(self) -> int:
        return self._entries.ndim - 1

    def is_coalesced(self) -> bool:
        return self._is_coalesced

    def _nnz(self) -> int:
        return len(self._entries)

    def _indices(self) -> Tensor:
        return self._coordinates.detach()

    def _values(self) -> Tensor:
        return self._entries.detach()

    def indices(self) -> Tensor:
        self._check_coalesced("indices")
        return self._indices()

    def values(self) -> Tensor:
        self._check_coalesced("values")
        return self._values()

    def _check_coalesced(self, op: str) -> None:
        if not self._is_coalesced:
            raise RuntimeError(f"{op}(): the tensor is uncoalesced; call .coalesce() first")

    # What it computes

    def coalesce(self) -> "SparseTensor":
        if self._is_coalesced:
            return self
        indices, values, shape = self._coordinates, self._entries, self._layout.shape
        distinct, groups = places_of(indices, shape).unique(return_inverse=True)
        merged = indices.new_empty(len(indices), len(distinct)).index_copy_(1, groups, indices)
        sums = values.new_zeros(len(distinct), *values.shape[1:]).index_add_(0, groups, values)
        return sparse(merged, sums, shape, True)

    def to_dense(self, dtype: DType | None = None, *, masked_grad: bool | None = None) -> Tensor:
        shape, values = self._layout.shape, self._entries
        dense = values.new_zeros(shape)
        rows = dense.view(math.prod(shape[: self.sparse_dim()]), *values.shape[1:])
        put = rows.index_copy_ if self._is_coalesced else rows.index_add_
        put(0, places_of(self._coordinates, shape), values)
        return dense if dtype is None else dense.to(dtype)

    def to_sparse(self, sparse_dim: int | None = None, **options: Any) -> "SparseTensor":
        layout = options.pop("layout", None) or self.layout
        if sparse_dim not in (None, self.sparse_dim()) or layout is not self.layout or options:
            refuse_sparse("to_sparse")
        return self

    def to_sparse_coo(self) -> "SparseTensor":
        return self

    def sum(
        self, dim: Any = None, keepdim: bool = False, *, dtype: DType | None = None, **more: Any
    ) -> Tensor:
        dim, keepdim = more.pop("axis", dim), more.pop("keepdims", keepdim)
        if more:
            raise TypeError(f"sum() of a sparse tensor takes no {min(more)!r}")
        is_exact = self.dtype._category < Category.FLOAT
        return self._sum(dim, keepdim, dtype or (dtypes.int64 if is_exact else None))

    def _sum(self, dim: Any, keepdim: bool, dtype: DType | None) -> Tensor:
        """Without a dtype, integers that are summed only along sparse dimensions keep theirs."""
        shape, rank = self._layout.shape, self.sparse_dim()
        dims = chosen_dims(None if dim is None else one_or_more(dim, "sum"), len(shape), "sum")
        values = self._entries if dtype is None else self._entries.to(dtype)
        within_values = [each - rank + 1 for each in dims if each >= rank]
        left = [each for each in range(rank) if each not in dims]
        sizes = [1 if each in dims else size for each, size in enumerate(shape)]
        if not keepdim:
            sizes = [size for each, size in enumerate(shape) if each not in dims]
        if not left:
            return values.sum([0, *within_values], dtype=dtype).reshape(sizes)

        values = (
            values.sum(within_values, keepdim, dtype=dtype) if within_values else values.clone()
        )
        indices = self._coordinates[left]
        if keepdim:
            indices = indices.new_zeros(rank, len(values))
            indices[left] = self._coordinates[left]
        stays_coalesced = self._is_coalesced and len(left) == rank
        return sparse(indices, values, tuple(sizes), stays_coalesced).coalesce()

    # Copies

    def detach(self) -> "SparseTensor":
        return self._with(self._coordinates, self._entries)

    def clone(self, *, memory_format: formats.memory_format | None = None) -> "SparseTensor":
        if memory_format is not None:
            raise RuntimeError("clone(): a sparse tensor has no memory format")
        return self._with(self._coordinates.clone(), self._entries.clone())

    @property
    def data(self) -> "SparseTensor":
        return self.detach()

    @data.setter
    def data(self, other: Tensor) -> None:
        if not isinstance(other, SparseTensor):
            raise RuntimeError("data: a sparse tensor cannot become a dense one")
        self._hold(other._coordinates, other._entries, other._layout.shape, other._is_coalesced)

    def copy_(self, other: Any, non_blocking: bool = False) -> "SparseTensor":
        if not isinstance(other, SparseTensor):
            refuse_sparse("copy_")
        if other.shape != self.shape:
            raise RuntimeError(f"copy_(): the shapes {self.shape} and {other.shape} differ")
        self.data = other._converted(other._entries.to(self.device, self.dtype, copy=True))
        return self

    def is_shared(self) -> bool:
        return self._coordinates.is_shared() and self._entries.is_shared()

    def share_memory_(self) -> "SparseTensor":
        self._coordinates.share_memory_()
        self._entries.share_memory_()
        return self

    __copy__ = __deepcopy__ = None  # so that `copy` reduces it

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        """It names the public function, which lies above this module and will keep its name."""
        make = partial(
            importlib.import_module("numbatensor").sparse_coo_tensor,
            device=self.device,
            requires_grad=self.requires_grad,
            is_coalesced=self._is_coalesced,
        )
        return make, (self._coordinates, self._entries, self._layout.shape), vars(self) or None

    # Printing

    def __repr__(self) -> str:
        head = "tensor("
        parts = []
        for name, part in ("indices", self._coordinates), ("values", self._entries):
            start = f"{name}=tensor("
            size = "" if part.numel() and not part.is_meta else f", size={part._layout.shape}"
            parts.append(f"{start}{elements_text(part, len(head + start))}{size})")
        remarks = [*device_remarks(self), f"size={self._layout.shape}", f"nnz={self._nnz()}"]
        if self.dtype not in map(number_dtype, (bool, int, float, complex)):
            remarks.append(f"dtype={self.dtype}")
        remarks += [f"layout={self.layout}"] + ["requires_grad=True"] * self.requires_grad
        text = head + f",\n{' ' * len(head)}".join(parts)
        return with_remarks(text, remarks, len(head), on_new_line=True)

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec)
