"""Of `torch.utils` there is only `_pytree`, which PyTorch too offers under a private name."""

from . import _pytree as _pytree

__all__: list[str] = []
