"""Scaled dot-product attention."""

import itertools
import math

from ..._core import dtypes
from ..._dispatch.copying import cast
from ..._dispatch.runner import results_of, run
from ..._primitives.attention import Attention
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..arguments import Flag, Real
from ..declaration import function
from ..manipulation.joining import cat
from .dropout import dropout

_MAX_STORED_SCORES = 1 << 22
"""The queries go in blocks of about so many scores, so memory is linear in the sequence."""
_MIN_BLOCK_QUERIES = 64
"""With fewer, a block's products would spend their time on reading the keys and values again."""


@function(namespace="nn.functional")
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: Real = 0.0,
    is_causal: Flag = False,
    *,
    scale: Real | None = None,
    enable_gqa: Flag = False,
) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, with `scale = E ** -0.5` by default.

    A bool mask is true where a query may see a key, and a query that sees none gives zeros. With
    `enable_gqa`, each head of the keys and values serves a group of the query's heads.
    """
    attention = Attention(scale, is_causal, enable_gqa)
    if not dropout_p:
        return run(attention, query, key, value, attn_mask)
    if not 0 <= dropout_p <= 1:
        raise RuntimeError(
            f"scaled_dot_product_attention(): dropout_p must be between 0 and 1, got {dropout_p}"
        )
    if is_causal and attn_mask is not None:
        raise RuntimeError(
            "scaled_dot_product_attention(): with dropout, attn_mask cannot be set when "
            "is_causal=True; make the mask itself causal"
        )
    return _with_dropout(attention, query, key, value, attn_mask, dropout_p)


def _with_dropout(
    attention: Attention, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, p: float
) -> Tensor:
    """Long sequences go a head at a time, so that blocks draw what the whole matrix would."""
    (out,) = results_of(attention, query, key, value, mask)
    batch, keys = out.shape[:-2], key.shape[-2]
    key, value = cast(key, out.dtype._opmath), cast(value, out.dtype._opmath)
    if math.prod(out.shape[:-1]) * keys <= _MAX_STORED_SCORES:
        return cast(_attend(attention, query, key, value, mask, 0, p), out.dtype)
    if attention.is_grouped:
        key, value = [x.repeat_interleave(batch[-1] // x.shape[-3], -3) for x in (key, value)]
        attention = attention._replace(is_grouped=False)
    query, key, value = [x.expand(*batch, -1, -1) for x in (query, key, value)]
    result = query.new_empty(out.shape)
    for head in itertools.product(*map(range, batch)):
        part = None if mask is None else mask.expand(*out.shape[:-1], keys)[head]
        result[head].copy_(_attention(attention, query[head], key[head], value[head], part, p))
    return result


@decomposes(Attention)
def _attention(
    attention: Attention,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    dropout_p: float = 0.0,
) -> Tensor:
    of = query._type.dtype._opmath
    key, value = cast(key, of), cast(value, of)
    queries, keys = query._layout.shape[-2], key._layout.shape[-2]
    scores_per_query = math.prod(query._layout.shape[:-2]) * keys
    step = max(_MAX_STORED_SCORES // max(scores_per_query, 1), _MIN_BLOCK_QUERIES)
    if queries <= step:
        return _attend(attention, query, key, value, mask, 0, dropout_p)
    if mask is not None:
        mask = mask.expand(*mask.shape[:-2], queries, keys)
    blocks = []
    for first in range(0, queries, step):
        rows = ..., slice(first, first + step), slice(None)
        part = None if mask is None else mask[rows]
        blocks.append(_attend(attention, query[rows], key, value, part, first, dropout_p))
    return cat(blocks, -2)


def _attend(
    attention: Attention,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    first: int,
    dropout_p: float,
) -> Tensor:
    """The result for a block of queries, which starts at the position `first`."""
    product = _grouped_product if attention.is_grouped else Tensor.matmul
    scale = attention.scale
    if scale is None:
        scale = max(key._layout.shape[-1], 1) ** -0.5
    scores = product(cast(query, key._type.dtype) * scale, key.mT)
    bias = None if mask is None else _as_bias(mask, scores)
    if attention.is_causal:
        future = scores.new_full(scores._layout.shape[-2:], -math.inf).triu_(first + 1)
        bias = future if bias is None else bias + future
    weights = (scores if bias is None else scores.add_(bias)).softmax(-1)
    result = product(dropout(weights, dropout_p) if dropout_p else weights, value)
    if mask is not None and bias is not None and scores._layout.numel:
        result.masked_fill_(bias.amax(-1, True) == -math.inf, 0)
    return result


def _as_bias(mask: Tensor, scores: Tensor) -> Tensor:
    """What a mask adds to the scores."""
    if mask._type.dtype is dtypes.bool_:
        return scores.new_zeros(()).where(mask, -math.inf)
    return cast(mask, scores._type.dtype)


def _grouped_product(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b`, where each head of `b` serves a group of `a`'s, which it takes as one matrix."""
    *batch, heads, rows, columns = a._layout.shape
    groups = b._layout.shape[-3]
    if groups == heads:
        return a @ b
    result = a.reshape(*batch, groups, heads // groups * rows, columns) @ b
    return result.view(*result._layout.shape[:-3], heads, rows, b._layout.shape[-1])
