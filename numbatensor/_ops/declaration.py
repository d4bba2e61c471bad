"""How an op is declared. `tools/generate.py` writes all its public forms from that.

`op` makes a function and a method, and `function`, `method` and `attribute` just the one. Each
takes an implementation, which may trust the annotations that `arguments.py` lists, or an
elementwise `Op`, or a dtype to cast to. It gives that back unchanged, for other ops to use.
Every form also takes NumPy's `axis` for `dim`, and `keepdims` for `keepdim`.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar, Unpack, overload

from .._core.dtypes import dtype
from .._scalar.op import Op
from .._tensor.tensor import Tensor

Target = TypeVar("Target", bound=Callable[..., Any] | Op | dtype)


class Forms(TypedDict, total=False):
    name: str
    """If it is not the implementation's own."""
    aliases: str
    """More names for every form, between spaces. `Tensor.name` is only a method."""
    namespace: Literal["fft", "linalg", "special", "nn.functional", "nn.utils.rnn"]
    inplace: Literal["method", "function"]
    """There is also `name_`, which has its first argument as `out`. A function is a method too."""
    view: bool
    """Its in-place form changes the tensor's layout, and not its elements."""
    copying: bool
    """The implementation is `name_`, and `name` runs that on a copy."""
    out: Literal["copy", "cast", "dtype"]
    """It takes `out=`, to which its result is copied: as it is, with a safe cast, or having been
    computed in that dtype. Without this, an implementation that has `out` writes there itself."""
    factor: str
    """A keyword that older programs give by position, as in `addcmul(input, value, a, b)`."""
    operator: str
    """Such as "add", for `__add__` and, as far as they apply, `__radd__` and `__iadd__`."""
    plain: Op
    """What the op comes to without its options, which is what its operators run."""
    numbers: Literal["right", "none"]
    """For an `Op` of two operands, unless both may be Python numbers: which may."""
    assignable: bool
    """The attribute is a view, and assigning to it writes there."""
    setter: Callable[[Tensor, Any], None]
    """What assigning to the attribute does otherwise."""
    host_only: bool
    """It computes in NumPy, so the tensors of another device go through the host."""


class Declaration(NamedTuple):
    target: Any
    variants: str
    forms: Forms


DECLARATIONS: list[Declaration] = []


class _Declarer:
    def __init__(self, variants: str) -> None:
        self.variants = variants

    @overload
    def __call__(self, target: Target, /, **forms: Unpack[Forms]) -> Target: ...
    @overload
    def __call__(self, /, **forms: Unpack[Forms]) -> Callable[[Target], Target]: ...
    def __call__(self, target: Any = None, /, **forms: Unpack[Forms]) -> Any:
        if target is None:
            return lambda target: self(target, **forms)
        DECLARATIONS.append(Declaration(target, self.variants, forms))
        return target


op, attribute = _Declarer("function method"), _Declarer("attribute")
function, method = _Declarer("function"), _Declarer("method")


def attach(members: type) -> None:
    """Make the generated members Tensor's own, and name those that are nothing else."""
    for name, member in vars(members).items():
        if name not in ("__dict__", "__doc__", "__module__", "__weakref__"):
            setattr(Tensor, name, member)
            if isinstance(member, FunctionType) and not member.__module__.endswith(".functions"):
                member.__name__, member.__qualname__ = name, f"Tensor.{name}"
                member.__module__ = "numbatensor"


def publish(namespace: dict[str, Any]) -> None:
    """Have pickles name a public module, so that they outlive any move of the private ones."""
    for member in map(namespace.get, namespace["__all__"]):
        if isinstance(member, FunctionType | type) and member.__module__.startswith(
            "numbatensor._"
        ):
            member.__module__ = namespace["__name__"]
