"""What a primitive knows of a tensor, and what every primitive has."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from .._core import dtypes, formats
from .._core.arguments import Ints
from .._core.layout import Layout, row_major
from .._core.tensor_types import TensorType


class Spec(NamedTuple):
    """A tensor without its memory: all on which a plan may depend.

    An operand that is a Python int or a buffer has its class in place of a tensor type, and the
    layout `NUMBER`. Its value reaches the kernel on each call, and is no part of the plan.
    """

    ttype: TensorType
    layout: Layout
    slot: int = 0
    """Where its address comes among the arguments of a launch. The runner numbers them."""

    @property
    def dtype(self) -> dtypes.dtype:
        return self.ttype.dtype

    @property
    def width(self) -> int:
        """The bytes in one element."""
        return self.ttype.width

    @property
    def shape(self) -> Ints:
        return self.layout.shape

    @property
    def strides(self) -> Ints:
        return self.layout.strides

    @property
    def ndim(self) -> int:
        return self.layout.ndim

    @property
    def numel(self) -> int:
        return self.layout.numel

    def contiguous(self) -> "Spec":
        """This spec if it is contiguous, and otherwise that of a copy which is."""
        return self if self.layout.is_contiguous else self.with_layout(row_major(self.shape))

    def with_layout(self, layout: Layout) -> "Spec":
        """The spec of a copy with another dense layout of the same shape."""
        return Spec(self.ttype, layout, self.slot)

    def cast(self, to: dtypes.dtype) -> "Spec":
        """This spec if it has the dtype, and otherwise that of a copy which has."""
        if to is self.ttype.dtype:
            return self
        return Spec(self.ttype.siblings[to], formats.like(self.layout, None, ""), self.slot)


Operand = Any
"""Annotates a field of a kernel's record of operands. The plan puts a `Spec` there, or None, or a
table of bytes. The kernel finds an address."""


class Primitive(Protocol):
    """A named tuple of parameters, which stands for one thing that a backend can compute."""

    def results(self, *operands: Any) -> tuple[Spec | None, ...]:
        """The specs of the results, with None for one that is not wanted. The first is wanted.

        Each operand is a `Spec`, or None. This raises for whatever is wrong with them.
        """


Class = TypeVar("Class", bound=type)
TRACED_FIELDS: dict[type, Ints] = {}
"""The positions of the fields that `traced` has named."""


def traced(*fields: str) -> Callable[[Class], Class]:
    """Name the fields of a primitive that change with the shapes.

    One trace of its planner then serves all their values. Each is an int, or a tuple of ints or of
    other records that are `traced`.
    """

    def register(primitive: Any) -> Any:
        TRACED_FIELDS[primitive] = tuple(map(primitive._fields.index, fields))
        return primitive

    return register


Decomposition = TypeVar("Decomposition", bound=Callable[..., Any])
DECOMPOSITIONS: dict[type, Callable[..., Any]] = {}
HOST_DECOMPOSITIONS: set[type] = set()
"""The primitives whose decompositions serve only the host."""
DECOMPOSITION_LOADERS: list[Callable[[], None]] = []
"""Each imports modules that declare decompositions."""


def has_decomposition(primitive: type) -> bool:
    """A generated form can run a primitive before the module that decomposes it is imported."""
    if primitive not in DECOMPOSITIONS:
        for load in DECOMPOSITION_LOADERS:
            load()
    return primitive in DECOMPOSITIONS


def decomposes(
    primitive: type, host_only: bool = False
) -> Callable[[Decomposition], Decomposition]:
    """Declare `function(primitive, *tensors)` to be a primitive's definition, in simpler ops.

    It runs wherever no kernel accepts. The runner gives its results the dtypes and the strides
    that the primitive declares. One that computes in NumPy is `host_only`: another device then runs
    the primitive through the host, where a kernel may take it.
    """

    def register(function: Decomposition) -> Decomposition:
        if host_only:
            HOST_DECOMPOSITIONS.add(primitive)
        DECOMPOSITIONS[primitive] = function
        return function

    return register
