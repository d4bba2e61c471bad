"""Multi-head attention, with its projections."""

from ..._core.dtypes import dtype as DType
from ..._dispatch.copying import cast
from ..._dispatch.runner import run
from ..._primitives.gemm import BiasedMatmul
from ..._tensor.tensor import Tensor
from ..arguments import Tensors
from ..declaration import function
from ..manipulation.joining import cat
from .attention import scaled_dot_product_attention
from .dropout import dropout
from .layers import linear
from .multi_head_inputs import (
    _check_key_padding_mask,
    _in_projection,
    _in_projection_packed,
    _mha_shape_check,
    additive_masks,
)
from .padding import pad

_OP = "multi_head_attention_forward"
_MASKED_SCORES = BiasedMatmul(_OP)


@function(namespace="nn.functional")
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """What `MultiheadAttention` computes, for inputs of `(length, batch, size)` or unbatched.

    A bool mask is true where a key is hidden. `is_causal` only promises that `attn_mask` is causal.
    """
    is_batched = _mha_shape_check(query, key, value, key_padding_mask, attn_mask, num_heads)
    _check_sizes(query, key, value, embed_dim_to_check, num_heads)
    if is_causal and attn_mask is None:
        raise RuntimeError(
            f"{_OP}(): is_causal is a hint, and needs an attn_mask; make one with "
            "Transformer.generate_square_subsequent_mask"
        )
    length, batch = len(query), query.shape[1] if is_batched else 1
    is_causal = bool(is_causal) and key_padding_mask is None and not need_weights
    scores = batch, num_heads, length, len(key) if static_k is None else static_k.shape[1]
    mask = None if is_causal else _merged_mask(attn_mask, key_padding_mask, scores, query.dtype)

    if use_separate_proj_weight:
        biases = (None,) * 3 if in_proj_bias is None else in_proj_bias.chunk(3)
        w_q, w_k, w_v = _given("each of q, k and v", q_proj_weight, k_proj_weight, v_proj_weight)
        projected = _in_projection(query, key, value, w_q, w_k, w_v, *biases)
    else:
        (weight,) = _given("in_proj_weight", in_proj_weight)
        projected = _in_projection_packed(query, key, value, weight, in_proj_bias)
    size = embed_dim_to_check // num_heads
    q, k, v = [x.reshape(len(x), batch, num_heads, size).permute(1, 2, 0, 3) for x in projected]
    if (bias_k is None) != (bias_v is None):
        raise AssertionError(f"{_OP}(): give both of bias_k and bias_v, or neither")
    k = _completed(k, static_k, bias_k, add_zero_attn)
    v = _completed(v, static_v, bias_v, add_zero_attn)
    if mask is not None and k.shape[2] > scores[3]:  # the added keys are never hidden
        mask = pad(mask, (0, k.shape[2] - scores[3]))

    weights = None
    dropout_p = dropout_p if training else 0.0
    if need_weights:
        q = q * size**-0.5
        weights = (q @ k.mT if mask is None else run(_MASKED_SCORES, q, k.mT, mask)).softmax(-1)
        weights = dropout(weights, dropout_p) if dropout_p else weights
        heads = weights @ v
        weights = weights.mean(1) if average_attn_weights else weights
    else:
        heads = scaled_dot_product_attention(q, k, v, mask, dropout_p, is_causal)
    output = linear(heads.permute(2, 0, 1, 3).flatten(2), out_proj_weight, out_proj_bias)
    if is_batched:
        return output, weights
    return output.squeeze(1), None if weights is None else weights.squeeze(0)


def _given(wanted: str, *weights: Tensor | None) -> Tensors:
    found = tuple([each for each in weights if each is not None])
    if len(found) != len(weights):
        raise AssertionError(f"{_OP}(): expected a tensor for {wanted}, got None")
    return found


def _completed(heads: Tensor, static: Tensor | None, bias: Tensor | None, zero: bool) -> Tensor:
    """Keys or values, replaced by static ones or followed by a learned one, and perhaps a zero."""
    batch, count, _, size = heads.shape
    if static is not None:
        if bias is not None or static.ndim != 3 or static.shape[::2] != (batch * count, size):
            raise AssertionError(
                f"{_OP}(): static_k and static_v must have the shape ({batch * count}, length, "
                f"{size}), and no bias_k or bias_v; got {list(static.shape)}"
            )
        heads = static.unflatten(0, (batch, count))
    if bias is not None:
        heads = cat([heads, bias.reshape(count, 1, size).expand(batch, -1, -1, -1)], 2)
    return pad(heads, (0, 0, 0, 1)) if zero else heads


def _merged_mask(
    attn_mask: Tensor | None, padding: Tensor | None, scores: tuple[int, ...], of: DType
) -> Tensor | None:
    """What both masks add to scores of the shape `(batch, heads, queries, keys)`."""
    batch, heads, queries, keys = scores
    mask, padding = additive_masks(attn_mask, padding, of)
    if mask is not None:
        shape = (batch * heads, queries, keys)[-mask.ndim :]
        if mask.shape != shape:
            raise RuntimeError(
                f"{_OP}(): attn_mask must have the shape {list(shape)}, got {list(mask.shape)}"
            )
        mask = cast(mask, of).unflatten(0, (batch, heads)) if mask.ndim == 3 else cast(mask, of)
    if padding is None:
        return mask
    _check_key_padding_mask(padding if padding.ndim == 2 else padding[None], keys, batch)
    padding = cast(padding, of).reshape(batch, 1, 1, keys)
    return padding if mask is None else mask + padding


def _check_sizes(query: Tensor, key: Tensor, value: Tensor, embed_dim: int, heads: int) -> None:
    if query.shape[-1] != embed_dim or heads < 1 or embed_dim % heads:
        raise AssertionError(
            f"{_OP}(): expected a query of the size {embed_dim}, which {heads} heads must divide; "
            f"got the shape {list(query.shape)}"
        )
    if key.shape[:-1] != value.shape[:-1]:
        raise AssertionError(
            f"{_OP}(): key and value must have one length and batch size, got the shapes "
            f"{list(key.shape)} and {list(value.shape)}"
        )
    if key.shape[1:-1] != query.shape[1:-1]:
        raise RuntimeError(
            f"{_OP}(): query and key have batches of {query.shape[1]} and {key.shape[1]}"
        )
