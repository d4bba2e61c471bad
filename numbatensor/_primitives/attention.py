"""Scaled dot-product attention."""

from typing import NamedTuple

from .._core import dtypes, formats
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape
from .._core.layout import row_major
from .._core.tensor_types import same_device, same_dtype
from .errors import UnsupportedDtype, refuse_float8
from .spec import Spec

_OP = "scaled_dot_product_attention"


class Attention(NamedTuple):
    """`softmax(query @ key.mT * scale + mask) @ value`. A query that sees no key gives zeros.

    A bool mask adds 0 where it is true, and minus infinity elsewhere. Narrow floats are computed
    in float32, and rounded once.
    """

    scale: float | None
    """By default, one over the root of a key's size."""
    is_causal: bool
    """Whether query `i` sees only the keys up to `i`."""
    is_grouped: bool
    """Whether a head of the keys or values may serve several neighbouring heads of the queries."""

    def results(self, query: Spec, key: Spec, value: Spec, mask: Spec | None) -> tuple[Spec]:
        _check_types(query, key, value, mask)
        self._check_sizes(query, key, value)
        batch = _broadcast(query.shape[:-2], self._batch_of(key, query))
        if mask:
            _check_mask(mask, (*batch, query.shape[-2], key.shape[-2]))
        if self._is_multi_head(query, key, value, mask):
            return (Spec(query.ttype, formats.like(query.layout, None, _OP)),)
        if mask and self.is_causal:
            raise RuntimeError(
                f"{_OP}(): for these shapes, attn_mask cannot be set when is_causal=True; "
                "make the mask itself causal"
            )
        batch = _broadcast(batch, self._batch_of(value, query))
        return (Spec(query.ttype, row_major((*batch, query.shape[-2], value.shape[-1]))),)

    def _check_sizes(self, query: Spec, key: Spec, value: Spec) -> None:
        ndim = min(query.ndim, key.ndim, value.ndim)
        if ndim < 2 or query.shape[-1] != key.shape[-1] or key.shape[-2] != value.shape[-2]:
            raise RuntimeError(
                f"{_OP}(): expected a query of (..., L, E), a key of (..., S, E) and a value of "
                f"(..., S, V), got {list(query.shape)}, {list(key.shape)} and {list(value.shape)}"
            )
        if self.is_grouped and ndim < 3:
            raise IndexError(f"{_OP}(): enable_gqa needs a dimension of heads, got {ndim}D tensors")

    def _batch_of(self, shared: Spec, query: Spec) -> Ints:
        """The batch shape of the keys or the values, as if each query head had its own."""
        if not self.is_grouped:
            return shared.shape[:-2]
        heads, groups = query.shape[-3], shared.shape[-3]
        if heads != groups and (not groups or heads % groups):
            raise RuntimeError(
                f"{_OP}(): the number of heads in key and value ({groups}) must divide that in "
                f"query ({heads})"
            )
        return (*shared.shape[:-3], heads)

    def _is_multi_head(self, query: Spec, key: Spec, value: Spec, mask: Spec | None) -> bool:
        """Whether this is the form that PyTorch fuses, where the result has the query's strides."""
        return (
            all(each.ndim == 4 and each.strides[-1] == 1 for each in (query, key, value))
            and key.shape == value.shape
            and key.numel > 0
            and query.shape[:-2] == self._batch_of(key, query)
            and (mask is None or mask.ndim != 3)
        )


def _broadcast(a: Ints, b: Ints) -> Ints:
    return a if a == b else broadcast_shape((row_major(a), row_major(b)), _OP)


def _check_types(query: Spec, key: Spec, value: Spec, mask: Spec | None) -> None:
    same_device(_OP, [each.ttype for each in (query, key, value, mask) if each])
    same_dtype(_OP, query.ttype, key.ttype, value.ttype)
    of = query.dtype
    refuse_float8(_OP, of)
    if not of.is_floating_point:
        raise UnsupportedDtype(f"{_OP}() is not implemented for {of}; call .float()")
    if mask and mask.dtype not in (dtypes.bool_, dtypes.float32, of):
        raise RuntimeError(
            f"{_OP}(): attn_mask must be bool, float32 or the query's {of}, got {mask.dtype}"
        )


def _check_mask(mask: Spec, scores: Ints) -> None:
    sizes = zip(reversed(mask.shape), reversed(scores))
    if mask.ndim > len(scores) or any(size not in (1, full) for size, full in sizes):
        raise RuntimeError(
            f"{_OP}(): attn_mask of the shape {list(mask.shape)} does not broadcast to that of "
            f"the scores, {list(scores)}"
        )
