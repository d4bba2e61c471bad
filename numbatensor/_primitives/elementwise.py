"""Elementwise ops, casts and fused chains."""

from typing import NamedTuple

from .._core import dtypes
from .._core.promotion import Term, Weight, can_cast
from .._core.tensor_types import TensorType
from .._scalar import rules
from .._scalar.op import Op, TypedOp
from .._scalar.rules import Signature
from .errors import UnsupportedDtype, refuse_float8


class Elementwise(NamedTuple):
    """A scalar op at each place of an output, of inputs that broadcast to it.

    This is the commonest primitive, so its implementation is chosen by the types alone. It gives a
    `Loop`, which serves every shape. `_dispatch/elementwise_plans.py` has the rules for the result.
    """

    typed: TypedOp


def signature_of(op: Op, terms: list[Term], out: TensorType | None = None) -> Signature:
    """The dtypes in which an op takes these operands and gives its result, or an error."""
    name = op.public_name
    signature = op.rule(terms)
    if op.needs_tensor and all(each.weight is Weight.NUMBER for each in terms):
        raise TypeError(f"{name}(): one of the operands must be a Tensor")
    if op.refuses_masks and any(each.dtype is dtypes.bool_ for each in terms):
        raise RuntimeError(f"{name}(): bool operands are not supported; invert with `~mask`")
    if op.rule is rules.logical:
        refuse_float8(name, *[each.dtype for each in terms])
    if not op.takes(signature):
        refuse_float8(name, *signature.inputs)
        raise UnsupportedDtype(f"{name}() is not implemented for {signature.inputs[-1]}")
    if out is not None and not can_cast(signature.result, out.dtype):
        raise RuntimeError(
            f"{name}(): result type {signature.result._classic_name} can't be cast to the "
            f"desired output type {out.dtype._classic_name}"
        )
    if out is not None and op.exact_out and out.dtype is not signature.result:
        raise RuntimeError(f"{name}(): expected out to be {signature.result}, got {out.dtype}")
    return signature
