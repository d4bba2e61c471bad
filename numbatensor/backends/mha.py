"""The switch of PyTorch's inference fast path for attention layers.

Here it decides one thing: whether `TransformerEncoder` gives zeros at padded positions.
"""

__all__ = ["get_fastpath_enabled", "set_fastpath_enabled"]

_is_fastpath_enabled = True


def get_fastpath_enabled() -> bool:
    """What `set_fastpath_enabled` last set. It starts as True."""
    return _is_fastpath_enabled


def set_fastpath_enabled(value: bool) -> None:
    """With False, `TransformerEncoder` computes padded positions as it does any other."""
    global _is_fastpath_enabled
    _is_fastpath_enabled = value
