"""Batches of sequences, as in `torch.nn.utils.rnn`."""

from ..._generated.rnn import pad_sequence
from ..._ops.declaration import publish as _publish

__all__ = ["pad_sequence"]
_publish(globals())
