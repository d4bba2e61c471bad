"""Causal masks for `scaled_dot_product_attention`, where queries and keys differ in number."""

import enum
from collections.abc import Callable
from typing import Any

from ..._core import dtypes
from ..._core.devices import DeviceLike
from ..._generated.functions import ones
from ..._tensor.tensor import Tensor

__all__ = ["CausalBias", "CausalVariant", "causal_lower_right", "causal_upper_left"]


class CausalVariant(enum.IntEnum):
    """The corner of the scores through which the mask's diagonal goes."""

    UPPER_LEFT = 1
    LOWER_RIGHT = 2


class CausalBias:
    """An `attn_mask` that becomes a tensor only when it is used, on the query's device."""

    def __init__(self, variant: CausalVariant, seq_len_q: int, seq_len_kv: int) -> None:
        self.variant = CausalVariant(variant)
        self.seq_len_q = seq_len_q
        self.seq_len_kv = seq_len_kv

    def _materialize(self, device: DeviceLike = "cpu") -> Tensor:
        is_upper = self.variant is CausalVariant.UPPER_LEFT
        seen = ones(self.seq_len_q, self.seq_len_kv, dtype=dtypes.bool_, device=device)
        return seen.tril_(0 if is_upper else self.seq_len_kv - self.seq_len_q)

    @classmethod
    def __torch_function__(
        cls, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func.__name__ != "scaled_dot_product_attention":
            return NotImplemented
        names = "query", "key", "value", "attn_mask", "dropout_p", "is_causal"
        given = dict(zip(names, args), **kwargs or {})
        if given.get("is_causal"):
            raise ValueError(f"{func.__name__}(): give a CausalBias or is_causal=True, not both")
        given["attn_mask"] = given["attn_mask"]._materialize(given["query"].device)
        return func(**given)

    def __repr__(self) -> str:
        return repr(self._materialize())


def causal_upper_left(seq_len_q: int, seq_len_kv: int, /) -> CausalBias:
    """The first query sees only the first key, as with `is_causal=True`."""
    return CausalBias(CausalVariant.UPPER_LEFT, seq_len_q, seq_len_kv)


def causal_lower_right(seq_len_q: int, seq_len_kv: int, /) -> CausalBias:
    """The last query sees every key, as when the earlier keys come from a cache."""
    return CausalBias(CausalVariant.LOWER_RIGHT, seq_len_q, seq_len_kv)
