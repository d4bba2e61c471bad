"""Of `torch.nn.utils` there is only `rnn`."""

from . import rnn

__all__ = ["rnn"]
