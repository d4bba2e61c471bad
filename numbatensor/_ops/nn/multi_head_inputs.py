"""The checks, masks and projections of multi-head attention's inputs.

Packages import most of these from `nn.functional`, so those have PyTorch's private names.
"""

import math

from ..._core import dtypes
from ..._core.callers import warn
from ..._core.dtypes import dtype as DType
from ..._tensor.tensor import Tensor
from ..arguments import Tensors
from .layers import linear

_OP = "multi_head_attention_forward"


def _mha_shape_check(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    key_padding_mask: Tensor | None,
    attn_mask: Tensor | None,
    num_heads: int,
) -> bool:
    """Whether the inputs are batched. It raises unless their numbers of dimensions agree."""
    ndim = query.ndim
    for name, tensor, allowed in (
        ("query", query, (2, 3)),
        ("key", key, (ndim,)),
        ("value", value, (ndim,)),
        ("key_padding_mask", key_padding_mask, (ndim - 1,)),
        ("attn_mask", attn_mask, (2, 3)),
    ):
        if tensor is not None and tensor.ndim not in allowed:
            raise AssertionError(
                f"{_OP}(): {name} must have {' or '.join(map(str, allowed))} dimensions, "
                f"got the shape {list(tensor.shape)}"
            )
    if ndim == 2 and attn_mask is not None and attn_mask.shape[:-2] not in ((), (num_heads,)):
        raise AssertionError(
            f"{_OP}(): expected an attn_mask for each of {num_heads} heads, got {len(attn_mask)}"
        )
    return ndim == 3


def _check_key_padding_mask(key_padding_mask: Tensor, src_len: int, bsz: int) -> None:
    if key_padding_mask.shape != (bsz, src_len):
        raise AssertionError(
            f"{_OP}(): key_padding_mask must have the shape {[bsz, src_len]}, "
            f"got {list(key_padding_mask.shape)}"
        )


def _none_or_dtype(input: Tensor | None) -> DType | None:
    return None if input is None else input.dtype


def _canonical_mask(
    mask: Tensor | None,
    mask_name: str,
    other_type: DType | None,
    other_name: str,
    target_type: DType,
    check_other: bool = True,
) -> Tensor | None:
    """A mask as what it adds to the scores: a bool one becomes minus infinity where it is true."""
    if mask is None:
        return None
    if mask.dtype is not dtypes.bool_ and not mask.is_floating_point():
        raise AssertionError(f"{mask_name} must be bool or floating-point, got {mask.dtype}")
    if check_other and other_type not in (None, mask.dtype):
        warn(f"a mismatched {mask_name} and {other_name} are deprecated; give both one dtype")
    if mask.is_floating_point():
        return mask
    return mask.new_zeros(mask.shape, dtype=target_type).masked_fill_(mask, -math.inf)


def additive_masks(
    attn_mask: Tensor | None, key_padding_mask: Tensor | None, of: DType
) -> tuple[Tensor | None, Tensor | None]:
    """Both masks, each as what it adds to the scores."""
    other = _none_or_dtype(attn_mask)
    padding = _canonical_mask(key_padding_mask, "key_padding_mask", other, "attn_mask", of)
    return _canonical_mask(attn_mask, "attn_mask", None, "", of, check_other=False), padding


def _in_projection(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    w_q: Tensor,
    w_k: Tensor,
    w_v: Tensor,
    b_q: Tensor | None = None,
    b_k: Tensor | None = None,
    b_v: Tensor | None = None,
) -> Tensors:
    """The projected query, key and value, which all get the query's size."""
    for name, input, weight in ("query", q, w_q), ("key", k, w_k), ("value", v, w_v):
        if weight.shape != (q.shape[-1], input.shape[-1]):
            raise AssertionError(
                f"{_OP}(): a {name} of the size {input.shape[-1]} needs a weight of the shape "
                f"{[q.shape[-1], input.shape[-1]]}, got {list(weight.shape)}"
            )
    return linear(q, w_q, b_q), linear(k, w_k, b_k), linear(v, w_v, b_v)


def _in_projection_packed(
    q: Tensor, k: Tensor, v: Tensor, w: Tensor, b: Tensor | None = None
) -> Tensors:
    """`_in_projection` with the three weights stacked. Self-attention takes one product."""
    if q is k is v:
        return linear(q, w, b).unflatten(-1, (3, q.shape[-1])).movedim(-2, 0).contiguous().unbind()
    biases = (None,) * 3 if b is None else b.chunk(3)
    return tuple(map(linear, (q, k, v), w.chunk(3), biases))
