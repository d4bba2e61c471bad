"""Questions about a tensor that do not read its elements."""

from typing import Any, TypeGuard, overload

from ..._core import formats
from ..._core.arguments import Ints, existing_dim
from ..._core.dtypes import dtype as DType
from ..._core.formats import contiguous_format
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import Size
from ..._dispatch.access import hand_out_pointer
from ..._tensor.tensor import Tensor
from ..declaration import attribute, function, method, op
from ..storage.base import StorageBase


@function
def is_tensor(obj: object, /) -> TypeGuard[Tensor]:
    """Whether `obj` is a Tensor."""
    return isinstance(obj, Tensor)


@function
def is_storage(obj: object, /) -> bool:
    """Whether `obj` is a storage, typed or not."""
    return isinstance(obj, StorageBase)


@function
def typename(obj: Any, /) -> str:
    """A tensor's `type()`; or else the full name of a class, a function or an object's class."""
    if isinstance(obj, Tensor):
        return obj.type()
    named = obj if hasattr(obj, "__qualname__") else type(obj)
    module, name = getattr(named, "__module__", None) or "builtins", named.__qualname__
    package, dot, rest = module.partition(".")
    if package == "numbatensor":
        module = (
            "torch.storage" if name in ("TypedStorage", "UntypedStorage") else f"torch{dot}{rest}"
        )
    return name if module == "builtins" else f"{module}.{name}"


@attribute
def is_sparse(self: Tensor) -> bool:
    """Whether the layout is `sparse_coo`."""
    return False


@op
def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is one of the real floating-point types."""
    return input._type.dtype.is_floating_point


@op
def is_complex(input: Tensor) -> bool:
    """Whether the dtype is complex."""
    return input._type.dtype.is_complex


@op
def is_signed(input: Tensor) -> bool:
    """Whether the dtype has negative numbers."""
    return input._type.dtype.is_signed


@op
def get_device(input: Tensor) -> int:
    """The index of the tensor's GPU, or -1 on the CPU."""
    return input.device.index or 0 if input.is_cuda else -1


@method
def is_pinned(self: Tensor, device: object = None) -> bool:
    """Always False: there is no pinned memory."""
    return False


@op(name="is_conj")
@op(name="is_neg")
def _is_flagged(input: Tensor) -> bool:
    """Always False: `conj` and `neg` compute at once."""
    return False


@op
def is_inference(input: Tensor) -> bool:
    """Always True: as with PyTorch's inference tensors, nothing tracks gradients or versions."""
    return True


@op
def is_same_size(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape."""
    return input._layout.shape == other._layout.shape


@attribute(name="is_quantized")
@attribute(name="is_nested")
@attribute(name="is_mps")
@attribute(name="is_xpu")
@attribute(name="is_xla")
@attribute(name="is_mkldnn")
@attribute(name="is_sparse_csr")
@attribute(name="is_ipu")
@attribute(name="is_maia")
@attribute(name="is_mtia")
@attribute(name="is_vulkan")
def _is_special(self: Tensor) -> bool:
    """Always False: a tensor is strided or sparse COO, and on the CPU, CUDA or the meta device."""
    return False


@attribute
def is_leaf(self: Tensor) -> bool:
    """Always True: there is no autograd."""
    return True


@attribute
def grad_fn(self: Tensor) -> None:
    """Always None: there is no autograd."""


@attribute(name="retains_grad")
@attribute(name="volatile")
def _has_autograd_flag(self: Tensor) -> bool:
    """Always False: there is no autograd."""
    return False


@attribute
def output_nr(self: Tensor) -> int:
    """Always 0: there is no autograd."""
    return 0


@attribute
def grad_dtype(self: Tensor) -> DType:
    """The dtype that a gradient would have, which is the tensor's own."""
    return self._type.dtype


@op(aliases="Tensor.nelement")
def numel(input: Tensor) -> int:
    """The number of elements."""
    return input._layout.numel


@method(aliases="ndimension")
def dim(self: Tensor) -> int:
    """The number of dimensions."""
    return self._layout.ndim


@method
def element_size(self: Tensor) -> int:
    """The size of one element in bytes."""
    return self._type.width


@overload
def size(self: Tensor, dim: None = None) -> Size: ...
@overload
def size(self: Tensor, dim: int) -> int: ...
@method
def size(self: Tensor, dim: int | None = None) -> Size | int:
    """The shape, or the size of one dimension."""
    return (
        self._layout._size or self._layout.size()
        if dim is None
        else self._layout.shape[
            dim if -(n := self._layout.ndim) <= dim < n else existing_dim(dim, n, "size")
        ]
    )


@overload
def stride(self: Tensor, dim: None = None) -> Ints: ...
@overload
def stride(self: Tensor, dim: int) -> int: ...
@method
def stride(self: Tensor, dim: int | None = None) -> Ints | int:
    """How many elements apart neighbours lie: along each dimension, or along one."""
    return (
        self._layout.strides
        if dim is None
        else self._layout.strides[
            dim if -(n := self._layout.ndim) <= dim < n else existing_dim(dim, n, "stride")
        ]
    )


@method
def storage_offset(self: Tensor) -> int:
    """How many elements into its storage the tensor starts."""
    return (self._address - self._storage.address) // self._type.width


@method
def data_ptr(self: Tensor) -> int:
    """The address of the first element; 0 if there is none."""
    return hand_out_pointer(self)._address if self._layout.numel and not self.is_meta else 0


@method
def is_contiguous(self: Tensor, *, memory_format: MemoryFormat = contiguous_format) -> bool:
    """Whether the elements lie without gaps, in the order of the given format."""
    if memory_format is contiguous_format:
        return self._layout.is_contiguous
    return formats.has_format(self._layout, formats.check_format(memory_format, "is_contiguous"))


@method
def dim_order(self: Tensor, *, ambiguity_check: bool | list[MemoryFormat] = False) -> Ints:
    """The dimensions as they lie in memory, the slowest first.

    With `ambiguity_check` it raises if another order fits too, unless just one of a list of
    formats does.
    """
    layout = self._layout
    allowed = [] if isinstance(ambiguity_check, bool) else ambiguity_check
    if not (isinstance(allowed, list) and all(isinstance(x, MemoryFormat) for x in allowed)):
        raise TypeError(f"dim_order(): expected a bool or a list of formats, got {allowed!r}")
    has_ties = 1 in layout.shape or len(set(layout.strides)) < layout.ndim
    fitting = sum(formats.has_format(layout, each) for each in allowed)
    if ambiguity_check is not False and has_ties and fitting != 1:
        raise RuntimeError(f"dim_order(): more than one order of the dimensions fits {layout}")
    return formats.dim_order(layout)


@method
def __sizeof__(self: Tensor) -> int:
    """It counts the elements, since Dask spills and places a result by `sys.getsizeof`."""
    return object.__sizeof__(self) + min(self.nbytes, self._storage.nbytes)


@method
def __len__(self: Tensor) -> int:
    if not self._layout.ndim:
        raise TypeError("len() of a 0-d tensor")
    return self._layout.shape[0]
