"""The Tensor: a window onto a storage. Its methods are generated from the ops' declarations."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeVar

import numpy as np

from .._backends.cpu.runtime.memory import address_space
from .._backends.interface import Array, Storage
from .._core import devices, dtypes, formats, native
from .._core.arguments import type_name
from .._core.layout import Layout, Size, row_major
from .._core.overlap import extent
from .._core.tensor_types import TensorType
from .._missing import MissingMethods, refuse_training
from .sharing import Lease
from .types import HOST

if TYPE_CHECKING:
    from .._generated.methods import Methods
else:
    Methods = MissingMethods

Subclass = TypeVar("Subclass", bound="Tensor")


class Tensor(Methods):
    """An n-dimensional array with PyTorch's behaviour.

    `Tensor(2, 3)` is uninitialised and `Tensor([2, 3])` holds data, both of the default dtype.
    """

    __slots__ = (
        "__dict__",
        "__weakref__",
        "_address",
        "_base",
        "_layout",
        "_requires_grad",
        "_storage",
        "_type",
    )

    _storage: Storage
    _address: int
    """Of the first element."""
    _layout: Layout
    _type: TensorType
    _base: "Tensor | None"
    """As in PyTorch: for a view, the tensor at the start of the chain of views that led to it."""
    _requires_grad: bool
    """It is left unset until a program sets it, so that making a tensor costs nothing more."""

    @staticmethod
    def _defer_view(base: "Tensor", layout: Layout, shift: int) -> "Tensor | None":
        """The view of a tensor that `compile` has not computed yet; None for any other."""
        return None

    def __init_subclass__(cls, **options: Any) -> None:
        from .overrides import route_members

        super().__init_subclass__(**options)
        route_members(cls)

    @classmethod
    def __torch_function__(
        cls, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        """What an op does if it is given a subclass: the tensors that it gives are of that too."""
        from .overrides import converted, disabled

        if not all(issubclass(cls, each) for each in types):
            return NotImplemented
        with disabled():
            return converted(func(*args, **kwargs or {}), cls)

    def as_subclass(self, cls: "type[Subclass]") -> "Subclass":
        """A view of the whole tensor, as an instance of Tensor or of a subclass."""
        if not (isinstance(cls, type) and issubclass(cls, Tensor)):
            raise TypeError(f"as_subclass(): expected Tensor or a subclass of it, got {cls!r}")
        view = object.__new__(cls)
        view._storage, view._address = self._storage, self._address
        view._layout, view._type, view._base = self._layout, self._type, None
        return view

    def _is_view(self) -> bool:
        """Whether the tensor has a `_base`."""
        return self._base is not None

    @staticmethod
    def _make_subclass(cls: "type[Subclass]", data: "Tensor", require_grad: bool = False) -> Any:
        """The older way to write `as_subclass`, which many a `__new__` uses."""
        made = Tensor.as_subclass(check_tensor(data, "_make_subclass", "data"), cls)
        made.requires_grad = require_grad
        return made

    @property
    def shape(self) -> Size:
        """The size of each dimension."""
        return self._layout._size or self._layout.size()

    @property
    def dtype(self) -> dtypes.dtype:
        """The type of the elements."""
        return self._type.dtype

    @property
    def device(self) -> devices.device:
        """Where the memory is."""
        return self._type.backend.device

    @property
    def ndim(self) -> int:
        """The number of dimensions."""
        return self._layout.ndim

    @property
    def itemsize(self) -> int:
        """The size of one element in bytes."""
        return self._type.width

    @property
    def nbytes(self) -> int:
        """The number of elements times their size, whatever the strides."""
        return self._layout.numel * self._type.width

    @property
    def is_cuda(self) -> bool:
        """Whether the memory is on a GPU."""
        return self._type.backend.device.type == "cuda"

    @property
    def is_cpu(self) -> bool:
        """Whether the memory is the host's."""
        return self._type.backend.device.type == "cpu"

    @property
    def is_meta(self) -> bool:
        """Whether the tensor is on the meta device, and so has no values."""
        return self._type.backend.device.type == "meta"

    @property
    def requires_grad(self) -> bool:
        """A flag that reads back as it was set. No op heeds it, or passes it on to a result."""
        return getattr(self, "_requires_grad", False)

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        of = self._type.dtype
        if value and not (of.is_floating_point or of.is_complex):
            raise RuntimeError(
                f"only Tensors of floating point and complex dtype can require gradients, got {of}"
            )
        self._requires_grad = bool(value)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Set the flag `requires_grad`."""
        self.requires_grad = requires_grad
        return self

    def backward(self, *args: Any, **kwargs: Any) -> NoReturn:
        """It raises: numbatensor does not train."""
        refuse_training("Tensor.backward")

    @property
    def grad(self) -> None:
        """Always None: there is no autograd."""

    @grad.setter
    def grad(self, value: None) -> None:
        if value is not None:
            refuse_training("setting Tensor.grad")

    @property
    def layout(self) -> formats.layout:
        """`strided`, or for a sparse tensor `sparse_coo`."""
        return formats.strided


Tensor.__module__ = "numbatensor"

scopes: dict[int, Any] = {}
"""For each thread that is inside a compiled function, that function's `Payoff`. An op that could
wait tests whether this is empty, which is all that `compile` costs other code."""
recorders: dict[int, Any] = {}
"""The recorders of those threads that have made an op wait. While there is none, no tensor is
pending, so views and writes take their usual way."""

blank: Callable[[], Tensor] = native.allocator(Tensor)
"""A tensor with no fields yet; the caller sets all five."""


def assemble(storage: Storage, address: int, layout: Layout, ttype: TensorType) -> Tensor:
    tensor = blank()
    tensor._storage = storage
    tensor._address = address
    tensor._layout = layout
    tensor._type = ttype
    tensor._base = None
    return tensor


def allocate(layout: Layout, ttype: TensorType) -> Tensor:
    """An uninitialised tensor of a dense layout."""
    tensor = blank()
    tensor._storage = storage = ttype.backend.allocate(layout.numel * ttype.width)
    tensor._address, tensor._layout, tensor._type = storage.address, layout, ttype
    tensor._base = None
    return tensor


def view_of(base: Tensor, layout: Layout, shift: int = 0) -> Tensor:
    """Another window onto a tensor's storage, starting `shift` elements on."""
    if recorders and (pending := base._defer_view(base, layout, shift)) is not None:
        return pending
    view = blank()
    view._storage = base._storage
    view._type = base._type
    view._address = base._address + shift * base._type.width if shift else base._address
    view._layout = layout
    view._base = base if base._base is None else base._base
    return view


def alias_of(tensor: Tensor) -> Tensor:
    """The same window onto the same storage, which does not keep the tensor as its `_base`.

    An op whose last step is a view of its own temporary ends with this, or with `relaid`.
    """
    if recorders and (pending := tensor._defer_view(tensor, tensor._layout, 0)) is not None:
        return pending
    alias = blank()
    alias._storage = tensor._storage
    alias._type = tensor._type
    alias._address = tensor._address
    alias._layout = tensor._layout
    alias._base = None
    return alias


def view_at(base: Tensor, address: int, layout: Layout, ttype: TensorType) -> Tensor:
    """`view_of` for a window that has an address or a dtype of its own."""
    view = blank()
    view._storage = base._storage
    view._type = ttype
    view._address = address
    view._layout = layout
    view._base = base if base._base is None else base._base
    return view


def relaid(new: Tensor, layout: Layout) -> Tensor:
    """A tensor that an op has just made, in another layout. A view of it would have a `_base`."""
    new._layout = layout
    return new


def bytes_at(tensor: Tensor, address: int, nbytes: int) -> Tensor:
    """A part of a tensor's storage, as uint8."""
    ttype = tensor._type.siblings[dtypes.uint8]
    return assemble(tensor._storage, address, row_major((nbytes,)), ttype)


def storage_bytes(tensor: Tensor) -> Tensor:
    return bytes_at(tensor, tensor._storage.address, tensor._storage.nbytes)


def array_interface(tensor: Tensor) -> dict[str, Any]:
    """The tensor's memory as NumPy's array interface describes it, in `dtype._numpy`."""
    layout, ttype = tensor._layout, tensor._type
    # The stride of a size-1 dimension can be any number, even one too large for 64 bits.
    strides = [stride * ttype.width if abs(stride) < 1 << 58 else 0 for stride in layout.strides]
    return {
        "version": 3,
        "data": (tensor._address if layout.numel else 0, not tensor._storage.writable),
        "shape": layout.shape,
        "strides": tuple(strides),
        "typestr": ttype.dtype._numpy.str,
    }


class Exporter(Lease):
    """`np.asarray` of this is an array on a tensor's memory, and keeps it as its base."""

    def __init__(self, tensor: Tensor) -> None:
        Lease.__init__(self, tensor._storage)
        self.__array_interface__ = array_interface(tensor)


def host_array(tensor: Tensor) -> Array:
    """A NumPy view of a CPU tensor: of its bits, if NumPy lacks the dtype."""
    if tensor._type.backend is not HOST:
        raise TypeError(f"can't convert a {tensor.device} tensor to NumPy; call .cpu() first")
    if not tensor._layout.numel:
        return np.empty(tensor._layout.shape, tensor.dtype._numpy)
    return np.asarray(Exporter(tensor))


def transient_array(tensor: Tensor) -> Array:
    """`host_array` in a sixth of the time, for use within one call: it keeps nothing alive."""
    layout, ttype = tensor._layout, tensor._type
    if layout.is_contiguous:
        return np.ndarray(layout.shape, ttype.dtype._numpy, address_space, tensor._address - 1)
    steps = [
        stride * ttype.width * (size > 1) for size, stride in zip(layout.shape, layout.strides)
    ]
    return np.ndarray(layout.shape, ttype.dtype._numpy, address_space, tensor._address - 1, steps)


def check_tensor(value: Any, op: str, argument: str = "input") -> Tensor:
    if isinstance(value, Tensor):
        return value
    raise TypeError(f"{op}(): argument '{argument}' must be Tensor, not {type_name(value)}")


def byte_range(tensor: Tensor) -> tuple[int, int]:
    """The addresses from a tensor's lowest byte to just past its highest."""
    low, high = extent(tensor._layout)
    return tensor._address + low * tensor._type.width, tensor._address + high * tensor._type.width


def may_overlap(a: Tensor, b: Tensor) -> bool:
    if a._layout.is_contiguous and b._layout.is_contiguous:
        distance = b._address - a._address
        return -b._layout.numel * b._type.width < distance < a._layout.numel * a._type.width
    (a_low, a_high), (b_low, b_high) = byte_range(a), byte_range(b)
    return a_low < b_high and b_low < a_high
