"""A linear layer that owns int8 weights, and rounds its input to int8 in each call."""

from collections.abc import Callable
from typing import Any, Self

from ...._core import dtypes
from ...._generated import functions
from ...._ops.nn.quantized import pack_weight, quantized_linear, unpack_weight
from ...._primitives.quantized import ZERO_POINT, packed_shape
from ...._tensor.tensor import Tensor
from ....nn.modules.module import Module
from ..._qint8 import qint8

__all__ = ["Linear"]

_PACKING_VERSION = 1
"""It names the layout of `_primitives/quantized.py`, and is saved beside each layer's bytes."""


class Linear(Module):
    """`input @ weight.T + bias`, in int8. A new one holds zeros, until some state is loaded.

    It has no parameters, only buffers. As in PyTorch, `weight` and `bias` are methods.
    """

    packed_weight: Tensor
    weight_scales: Tensor
    float_bias: Tensor | None
    packing_version: Tensor

    def __init__(
        self, in_features: int, out_features: int, bias_: bool = True, dtype: Any = qint8
    ) -> None:
        if dtype is not qint8:
            raise RuntimeError(f"a quantised Linear's dtype must be torch.qint8, got {dtype}")
        super().__init__()
        self.in_features = in_features
        self.out_features = out_features
        shape = packed_shape(out_features, in_features)
        scales = functions.zeros(out_features, dtype=dtypes.float32)
        self.register_buffer(
            "packed_weight", scales.new_full(shape, ZERO_POINT, dtype=dtypes.uint8)
        )
        self.register_buffer("weight_scales", scales)
        self.register_buffer("float_bias", scales.clone() if bias_ else None)
        self.register_buffer("packing_version", functions.tensor(_PACKING_VERSION, device="cpu"))

    @classmethod
    def from_float(cls, mod: Any, use_precomputed_fake_quant: bool = False) -> Self:
        """The quantised form of an `nn.Linear`, or of a `Conv1D` of transformers."""
        if use_precomputed_fake_quant:
            raise NotImplementedError(
                "from_float(): there are no fake quantisers to take scales of"
            )
        weight = getattr(mod, "weight", None)
        if not isinstance(weight, Tensor) or weight.ndim != 2:
            raise TypeError(f"from_float(): expected an nn.Linear, got {type(mod).__name__}")
        if is_conv1d(type(mod)):
            weight = weight.T
        layer = cls(weight.shape[1], weight.shape[0])
        layer.set_weight_bias(weight, mod.bias)
        return layer.train(mod.training)

    def set_weight_bias(self, w: Tensor, b: Tensor | None) -> None:
        """Round a float matrix to int8, with a scale for each row, and copy the bias."""
        shape = self.out_features, self.in_features
        if not w.is_floating_point() or w.shape != shape or not (b is None or b.shape == shape[:1]):
            raise RuntimeError(
                f"set_weight_bias(): expected floats of the shapes {list(shape)} and {[shape[0]]}, "
                f"got {w.dtype} of {list(w.shape)} and {None if b is None else list(b.shape)}"
            )
        self.packed_weight, self.weight_scales = pack_weight(w.detach())
        self.float_bias = None if b is None else b.detach().to(dtypes.float32, copy=True)

    def weight(self) -> Tensor:
        """A new float32 matrix of the values that the integers stand for."""
        return unpack_weight(self.packed_weight, self.weight_scales, self.in_features)

    def bias(self) -> Tensor | None:
        return self.float_bias

    def forward(self, x: Tensor) -> Tensor:
        own: Any = self._buffers
        return quantized_linear(
            x, own["packed_weight"], own["weight_scales"], own["float_bias"], self.in_features
        )

    def _get_name(self) -> str:
        return "DynamicQuantizedLinear"

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, dtype={qint8}, qscheme=torch.per_channel_affine"

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """The buffers move between devices but keep their dtypes, and the version stays put."""

        def move(tensor: Tensor) -> Tensor:
            if tensor is self.packing_version:
                return tensor
            converted = fn(tensor)
            return converted if converted.dtype is tensor.dtype else tensor.to(converted.device)

        return super()._apply(move, recurse)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        if (version := state_dict.get(f"{prefix}packing_version")) is not None:
            _check_version(version)
        super()._load_from_state_dict(state_dict, prefix, *rest)

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        _check_version(self.packing_version)


def is_conv1d(cls: type) -> bool:
    """Whether a class is GPT-2's linear layer, whose weight has a column for each output."""
    return cls.__name__ == "Conv1D" and cls.__module__.startswith("transformers.")


def _check_version(version: Tensor) -> None:
    if not version.is_meta and int(version) != _PACKING_VERSION:
        raise RuntimeError(
            f"these int8 weights are packed in version {int(version)} of the layout, and this "
            f"numbatensor reads version {_PACKING_VERSION}: upgrade it, or quantise the model again"
        )
