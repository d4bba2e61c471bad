"""The transformer, and its two stacks of layers."""

import copy
import math
from typing import Any

from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._generated.functions import full, is_grad_enabled
from ..._ops.nn.multi_head_inputs import additive_masks
from ..._tensor.tensor import Tensor
from ...backends import mha
from .. import functional as F
from .. import init
from ._transformer_layers import Activation, TransformerDecoderLayer, TransformerEncoderLayer
from ._transformer_layers import _get_activation_fn as _get_activation_fn
from .container import ModuleList
from .module import Module
from .normalization import LayerNorm

__all__ = [
    "Transformer",
    "TransformerDecoder",
    "TransformerDecoderLayer",
    "TransformerEncoder",
    "TransformerEncoderLayer",
]
# Pickles name this module, so that they outlive a move of the private one.
TransformerDecoderLayer.__module__ = TransformerEncoderLayer.__module__ = __name__


def _get_clones(module: Module, N: int) -> ModuleList:
    return ModuleList([copy.deepcopy(module) for _ in range(N)])


def _get_seq_len(src: Tensor, batch_first: bool) -> int:
    return src.shape[-2 if batch_first else 0]


def _generate_square_subsequent_mask(
    sz: int, device: DeviceLike | None = None, dtype: DType | None = None
) -> Tensor:
    """A causal mask: minus infinity above the diagonal, and 0 elsewhere."""
    return full((sz, sz), -math.inf, device=device, dtype=dtype).triu_(1)


def _detect_is_causal_mask(
    mask: Tensor | None, is_causal: bool | None = None, size: int | None = None
) -> bool:
    """The hint if there is one, and otherwise whether the mask is the causal one."""
    if is_causal is not None or mask is None or mask.is_meta:
        return bool(is_causal)
    size = mask.shape[-2] if size is None else size
    return mask.equal(_generate_square_subsequent_mask(size, mask.device, mask.dtype))


def _causal_hint(hint: bool | None, mask: Tensor | None, input: Tensor, layers: ModuleList) -> bool:
    """What a stack tells its layers about the mask of their self-attention."""
    if mask is None:
        return bool(hint)
    return _detect_is_causal_mask(mask, hint, _get_seq_len(input, layers[0].self_attn.batch_first))


def _can_skip_padding(layer: Module) -> bool:
    """Whether PyTorch would run such layers on nested tensors, which have no padding."""
    return bool(
        isinstance(layer, TransformerEncoderLayer)
        and not layer.norm_first
        and layer.activation_relu_or_gelu
        and layer.norm1.eps == layer.norm2.eps
        and layer.self_attn.batch_first
        and layer.self_attn._qkv_same_embed_dim
        and layer.self_attn.in_proj_bias is not None
        and layer.self_attn.num_heads % 2 == 0
    )


class TransformerEncoder(Module):
    """`num_layers` copies of a layer, and then perhaps a norm.

    Where PyTorch's inference drops the padding at the ends of sequences, and so gives zeros there
    before the norm, this does too. `enable_nested_tensor=False` keeps what the layers compute.
    """

    __constants__ = ["norm"]

    def __init__(
        self,
        encoder_layer: Module,
        num_layers: int,
        norm: Module | None = None,
        enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__()
        self.layers = _get_clones(encoder_layer, num_layers)
        self.num_layers = num_layers
        self.norm = norm
        self.enable_nested_tensor = enable_nested_tensor
        self.use_nested_tensor = enable_nested_tensor and _can_skip_padding(encoder_layer)
        self.mask_check = mask_check

    def forward(
        self,
        src: Tensor,
        mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: bool | None = None,
    ) -> Tensor:
        """The masks are those of `MultiheadAttention`. By default the hint follows from `mask`."""
        padding = src_key_padding_mask
        dropped = None if mask is not None else self._dropped_padding(src, padding)
        mask, padding = additive_masks(mask, padding if dropped is None else dropped, src.dtype)
        is_causal = _causal_hint(is_causal, mask, src, self.layers)
        for layer in self.layers:
            src = layer(src, src_mask=mask, is_causal=is_causal, src_key_padding_mask=padding)
        if dropped is not None:
            src = src.masked_fill(dropped.unsqueeze(-1), 0)
        return src if self.norm is None else self.norm(src)

    def _dropped_padding(self, src: Tensor, padding: Tensor | None) -> Tensor | None:
        """The padding as a bool mask, if PyTorch would drop it."""
        if padding is None or padding.ndim != 2 or padding.is_meta:
            return None
        if not (getattr(self, "use_nested_tensor", False) and mha.get_fastpath_enabled()):
            return None
        first = self.layers[0]
        tensors = src, *first.parameters()
        if first.training or (is_grad_enabled() and any(each.requires_grad for each in tensors)):
            return None
        padding = padding != 0 if padding.is_floating_point() else padding
        has_gaps = (padding[:, :-1] > padding[:, 1:]).any()
        return None if has_gaps else padding


class TransformerDecoder(Module):
    """`num_layers` copies of a layer, and then perhaps a norm."""

    __constants__ = ["norm"]

    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__()
        self.layers = _get_clones(decoder_layer, num_layers)
        self.num_layers = num_layers
        self.norm = norm

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        """Every layer gets these arguments. By default `tgt_is_causal` follows from the mask."""
        tgt_is_causal = _causal_hint(tgt_is_causal, tgt_mask, tgt, self.layers)
        for layer in self.layers:
            tgt = layer(
                tgt,
                memory,
                tgt_mask=tgt_mask,
                memory_mask=memory_mask,
                tgt_key_padding_mask=tgt_key_padding_mask,
                memory_key_padding_mask=memory_key_padding_mask,
                tgt_is_causal=tgt_is_causal,
                memory_is_causal=memory_is_causal,
            )
        return tgt if self.norm is None else self.norm(tgt)


class Transformer(Module):
    """An encoder, and a decoder that attends to its output."""

    generate_square_subsequent_mask = staticmethod(_generate_square_subsequent_mask)

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str | Activation = F.relu,
        custom_encoder: Module | None = None,
        custom_decoder: Module | None = None,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        shared: dict[str, Any] = {"bias": bias, "device": device, "dtype": dtype}
        options: tuple[Any, ...] = d_model, nhead, dim_feedforward, dropout, activation
        options += layer_norm_eps, batch_first, norm_first
        encoder, decoder = custom_encoder, custom_decoder
        if encoder is None:
            norm = LayerNorm(d_model, layer_norm_eps, **shared)
            layer: Module = TransformerEncoderLayer(*options, **shared)
            encoder = TransformerEncoder(layer, num_encoder_layers, norm)
        if decoder is None:
            norm = LayerNorm(d_model, layer_norm_eps, **shared)
            layer = TransformerDecoderLayer(*options, **shared)
            decoder = TransformerDecoder(layer, num_decoder_layers, norm)
        self.encoder, self.decoder = encoder, decoder
        self.d_model = d_model
        self.nhead = nhead
        self.batch_first = batch_first
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for weight in self.parameters():
            if weight.ndim > 1:
                init.xavier_uniform_(weight)

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        src_is_causal: bool | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        """The decoder's output for `tgt`, with the encoder's for `src` as its memory."""
        batch = slice(-2) if self.batch_first else slice(1, -1)
        if src.shape[batch] != tgt.shape[batch] or {src.shape[-1], tgt.shape[-1]} != {self.d_model}:
            raise RuntimeError(
                f"Transformer: src and tgt must have one batch size, and {self.d_model} features; "
                f"got the shapes {list(src.shape)} and {list(tgt.shape)}"
            )
        memory = self.encoder(
            src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal
        )
        return self.decoder(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )
