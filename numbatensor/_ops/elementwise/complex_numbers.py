"""Complex numbers and their parts."""

from ..._core import dtypes, views
from ..._core.tensor_types import same_dtype
from ..._dispatch.elementwise import apply
from ..._scalar import rules
from ..._scalar.library import complexes, trigonometric
from ..._scalar.op import Op, Shortcut
from ..._scalar.rules import common
from ..._scalar.table import FLOATS, INEXACT, WIDE_FLOATS
from ..._tensor.tensor import Tensor, view_at
from ..._tensor.types import HOST
from ..declaration import attribute, function, op

ANGLE = op(Op("angle", 1, trigonometric.angle, rules.floating_magnitude, INEXACT,
              "The angle from the positive real axis.", for_complex=complexes.angle))  # fmt: skip
_CONJ = Op("conj", 1, complexes.conjugate, common, dtypes.COMPLEXES)
_COMPLEX = Op("complex", 2, complexes.compose, rules.pairing, FLOATS, exact_out=True)
_POLAR = Op("polar", 2, complexes.polar, rules.pairing, WIDE_FLOATS, exact_out=True,
            shortcut=Shortcut(complexes.has_moderate_angle, complexes.quick_polar))  # fmt: skip


@op
def conj(input: Tensor) -> Tensor:
    """The complex conjugate, as a copy; a real tensor is returned as it is."""
    return apply(_CONJ, None, input) if input.dtype.is_complex else input


@op(inplace="function", out="cast")
def conj_physical(input: Tensor) -> Tensor:
    """The same as `conj`, which here is never a view."""
    return conj(input)


@op(aliases="resolve_neg")
def resolve_conj(input: Tensor) -> Tensor:
    """The tensor itself: no conjugation or negation is ever pending."""
    return input


@op
def adjoint(input: Tensor) -> Tensor:
    """The conjugate, with the last two dimensions swapped. For real numbers it is a view."""
    return conj(input.mT)


@attribute
def H(self: Tensor) -> Tensor:
    """`adjoint`, of a single matrix."""
    if self.ndim > 2:
        raise RuntimeError(f"H is only supported on matrices, got {self.ndim}-D; use mH")
    return adjoint(self)


@attribute
def mH(self: Tensor) -> Tensor:
    """`adjoint`."""
    return adjoint(self)


@function
def complex(real: Tensor, imag: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex numbers with these parts."""
    same_dtype("complex", real._type, imag._type)
    return apply(_COMPLEX, out, real, imag)


@function
def polar(abs: Tensor, angle: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex numbers with these absolute values and angles."""
    same_dtype("polar", abs._type, angle._type)
    return apply(_POLAR, out, abs, angle)


@function
def view_as_real(input: Tensor) -> Tensor:
    """A view of complex numbers as pairs, in a new last dimension."""
    of = input._type.dtype
    if not of.is_complex:
        raise RuntimeError(f"view_as_real() is only supported for complex tensors, got {of}")
    pairs = views.as_pairs(input._layout)
    return view_at(input, input._address, pairs, input._type.siblings[of.to_real()])


@function
def view_as_complex(input: Tensor) -> Tensor:
    """A view of the pairs in the last dimension as complex numbers."""
    layout, ttype, of = input._layout, input._type, input._type.dtype
    if of not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(f"view_as_complex() takes float32 or float64, got {of}")
    is_odd = (input._address - input._storage.address) // ttype.width % 2
    misplaced = is_odd or (ttype.backend is not HOST and input._address % (2 * ttype.width))
    if misplaced or (numbers := views.of_pairs(layout)) is None:
        raise RuntimeError(
            "view_as_complex(): the last dimension must have size 2 and stride 1, and the other "
            f"strides and the offset must be even; got {layout}"
        )
    return view_at(input, input._address, numbers, input._type.siblings[of.to_complex()])


@function
@attribute(assignable=True)
def real(input: Tensor) -> Tensor:
    """A view of the real parts; a real tensor is returned as it is."""
    return view_as_real(input)[..., 0] if input.dtype.is_complex else input


@function
@attribute(assignable=True)
def imag(input: Tensor) -> Tensor:
    """A view of the imaginary parts."""
    if not input.dtype.is_complex:
        raise RuntimeError(f"imag is not implemented for tensors of {input.dtype}")
    return view_as_real(input)[..., 1]
