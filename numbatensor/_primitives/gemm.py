"""Matrix products, and the two other sums over pairs of vectors that their kernels compute."""

from typing import NamedTuple

from .._core import dtypes, views
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape
from .._core.layout import row_major
from .._core.tensor_types import same_device, same_dtype
from .errors import UnsupportedDtype, refuse_float8
from .spec import Spec


class Matmul(NamedTuple):
    """`a @ b`, of vectors, matrices, or batches of matrices that broadcast."""

    op: str
    """The name for errors."""
    widens: bool = False
    """Whether a product of narrow floats stays the float32 in which it is summed."""

    def results(self, a: Spec, b: Spec) -> tuple[Spec]:
        if a.ttype is not b.ttype:
            _check_types(self.op, a, b)
        ttype = a.ttype.siblings[a.dtype._opmath] if self.widens else a.ttype
        return (Spec(ttype, row_major(_product_shape(self.op, a, b))),)


class BiasedMatmul(NamedTuple):
    """`a @ b + bias`, rounded only once. The bias broadcasts to the product."""

    op: str

    def results(self, a: Spec, b: Spec, bias: Spec) -> tuple[Spec]:
        if not a.ttype is b.ttype is bias.ttype:
            _check_types(self.op, a, b, bias)
        layout = row_major(_product_shape(self.op, a, b))
        if not layout.numel:  # otherwise the addition itself refuses a bias that does not fit
            views.expand(bias.layout, layout.shape)
        return (Spec(a.ttype, layout),)


class GroupedMatmul(NamedTuple):
    """A product for each group. A 3-D operand has a matrix for each; a 2-D one is cut at `ends`.

    The cuts go through the rows of `a`, the columns of `b`, or k if both are 2-D. What lies after
    the last end belongs to no group, and gives zeros.
    """

    widens: bool

    def results(self, a: Spec, b: Spec, ends: Spec | None) -> tuple[Spec]:
        _check_types("grouped_mm", a, b)
        refuse_float8("grouped_mm", a.dtype)
        if not a.dtype.is_floating_point:
            raise UnsupportedDtype(f"grouped_mm() is not implemented for {a.dtype}; call .float()")
        if not {a.ndim, b.ndim} <= {2, 3} or a.shape[-1] != b.shape[-2]:
            raise RuntimeError(
                "grouped_mm(): expected 2-D or 3-D tensors of the shapes (..., M, K) and "
                f"(..., K, N), got {list(a.shape)} and {list(b.shape)}"
            )
        if (ends is None) != (a.ndim == b.ndim == 3):
            raise RuntimeError("grouped_mm(): give offs if a matrix is 2-D, and only then")
        counts = [each.shape[0] for each in (a, b) if each.ndim == 3]
        if ends:
            same_device("grouped_mm", (a.ttype, ends.ttype))
            if ends.ndim != 1 or ends.dtype is not dtypes.int32:
                raise RuntimeError(
                    f"grouped_mm(): offs must be 1-D and int32, got {ends.ndim}-D and {ends.dtype}"
                )
            counts.append(ends.numel)
        if counts[0] != counts[-1]:
            raise RuntimeError(
                f"grouped_mm(): the numbers of groups differ: {counts[0]} and {counts[-1]}"
            )
        batch = counts[:1] if a.ndim == b.ndim else []
        ttype = a.ttype.siblings[a.dtype._opmath] if self.widens else a.ttype
        return (Spec(ttype, row_major((*batch, a.shape[-2], b.shape[-1]))),)


class InnerProducts(NamedTuple):
    """`(a * b).sum(-1, keepdim)`, of tensors of one dtype that broadcast."""

    keepdim: bool

    def results(self, a: Spec, b: Spec) -> tuple[Spec]:
        same_device("inner", (a.ttype, b.ttype))
        shape = broadcast_shape((a.layout, b.layout), "inner")
        return (Spec(a.ttype, row_major(shape[:-1] + (1,) * self.keepdim)),)


class EuclideanDistances(NamedTuple):
    """The distance from each row of `a` to each row of `b`. Their squares must fit float32."""

    def results(self, a: Spec, b: Spec) -> tuple[Spec]:
        same_device("cdist", (a.ttype, b.ttype))
        shape = (*_batch_shape("cdist", a.shape, b.shape), a.shape[-2], b.shape[-2])
        return (Spec(a.ttype, row_major(shape)),)


def _check_types(op: str, *operands: Spec) -> None:
    ttypes = [each.ttype for each in operands]
    same_device(op, ttypes)
    same_dtype(op, *ttypes)


def _batch_shape(op: str, a: Ints, b: Ints) -> Ints:
    """What comes before the last two dimensions of two shapes, broadcast."""
    if len(a) > 2 and len(b) > 2 and a[:-2] != b[:-2]:
        return broadcast_shape([row_major(a[:-2]), row_major(b[:-2])], op)
    return a[:-2] or b[:-2]


def _product_shape(op: str, a: Spec, b: Spec) -> Ints:
    """The shape of `a @ b`. This raises if there is no such product."""
    left, right = a.layout.shape, b.layout.shape
    if not (left and right):
        raise RuntimeError(
            f"{op}(): both arguments need to be at least 1D, got {a.ndim}D and {b.ndim}D"
        )
    if left[-1] != right[-2 if len(right) > 1 else 0]:
        raise RuntimeError(
            f"{op}(): mat1 and mat2 shapes cannot be multiplied "
            f"({'x'.join(map(str, left))} and {'x'.join(map(str, right))})"
        )
    of = a.ttype.dtype
    if of is dtypes.bool_ or of in dtypes.WIDE_UNSIGNED:
        raise UnsupportedDtype(f"{op}() is not implemented for {of}")
    if len(right) != 2:  # PyTorch has only `mm` for them
        refuse_float8(op, of)
    return _batch_shape(op, left, right) + left[-2:-1] + (right[-1:] if len(right) > 1 else ())
