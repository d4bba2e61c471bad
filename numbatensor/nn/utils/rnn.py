"""Batches of sequences, as in `torch.nn.utils.rnn`."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.numbers import Number
from ..._generated.functions import arange, as_tensor
from ..._generated.rnn import pad_sequence
from ..._ops.declaration import publish as _publish
from ..._ops.nn.sequences import step_sizes
from ..._tensor.tensor import Tensor

__all__ = [
    "PackedSequence",
    "invert_permutation",
    "pack_padded_sequence",
    "pack_sequence",
    "pad_packed_sequence",
    "pad_sequence",
    "unpack_sequence",
    "unpad_sequence",
]


class PackedSequence_(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    """How many sequences reach each step. It is always on the CPU."""
    sorted_indices: Tensor | None
    """For each sequence, from the longest, its place in the batch. None if that is its order."""
    unsorted_indices: Tensor | None


class PackedSequence(PackedSequence_):
    """Sequences without padding: the first element of each, then the second, and so on."""

    def __new__(
        cls,
        data: Any,
        batch_sizes: Tensor | None = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        if batch_sizes is None:  # code that maps over any tuple rebuilds it from one iterable
            if isinstance(data, Tensor):
                raise AssertionError("PackedSequence(): expected batch_sizes beside the data")
            return cls(*data)
        if not batch_sizes.is_cpu:
            raise ValueError(
                f"PackedSequence(): batch_sizes must be on the CPU, got {batch_sizes.device}"
            )
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """The data as `Tensor.to` gives it. The indices follow it to its device."""
        data = self.data.to(*args, **kwargs)
        if data is self.data:
            return self
        indices = [each if each is None else each.to(data.device) for each in self[2:]]
        return type(self)(data, self.batch_sizes, *indices)

    @property
    def is_cuda(self) -> bool:
        return self.data.is_cuda

    def is_pinned(self) -> bool:
        return self.data.is_pinned()

    def cuda(self, device: Any = None, non_blocking: bool = False) -> Self:
        return self.to("cuda" if device is None else device)

    def cpu(self) -> Self:
        return self.to("cpu")

    def double(self) -> Self:
        return self.to(dtypes.float64)

    def float(self) -> Self:
        return self.to(dtypes.float32)

    def half(self) -> Self:
        return self.to(dtypes.float16)

    def long(self) -> Self:
        return self.to(dtypes.int64)

    def int(self) -> Self:
        return self.to(dtypes.int32)

    def short(self) -> Self:
        return self.to(dtypes.int16)

    def char(self) -> Self:
        return self.to(dtypes.int8)

    def byte(self) -> Self:
        return self.to(dtypes.uint8)


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    """The indices that undo a permutation. None stands for the identity."""
    if permutation is None:
        return None
    places = arange(len(permutation), dtype=permutation.dtype, device=permutation.device)
    return places.scatter(0, permutation, places)


def _places(present: Array, beside: Tensor) -> tuple[Tensor, ...]:
    """The step and the sequence of each packed row, from a mask of (steps, sequences)."""
    return tuple(as_tensor(each, dtypes.int64, beside.device) for each in present.nonzero())


def pack_padded_sequence(
    input: Tensor,
    lengths: Tensor | Sequence[int],
    batch_first: bool = False,
    enforce_sorted: bool = True,
) -> PackedSequence:
    """Pack a batch of `(steps, sequences, ...)`, of which each sequence has its own length.

    The longest must come first, unless `enforce_sorted` is False.
    """
    counts = as_tensor(lengths, dtypes.int64, "cpu").numpy()
    if batch_first:
        input = input.transpose(0, 1)
    if input.ndim < 2 or counts.shape != input.shape[1:2] or not counts.size:
        raise RuntimeError(
            "pack_padded_sequence(): expected a length for each of one or more sequences, got "
            f"{counts.tolist()} for steps and sequences of {list(input.shape[:2])}"
        )
    if counts.min() < 1 or counts.max() > len(input):
        raise RuntimeError(
            f"pack_padded_sequence(): lengths must be in 1..{len(input)}, got {counts.tolist()}"
        )
    order = np.argsort(-counts, kind="stable")
    if enforce_sorted and (counts[order] != counts).any():
        raise RuntimeError(
            "pack_padded_sequence(): lengths must be sorted in decreasing order, got "
            f"{counts.tolist()}; pass enforce_sorted=False"
        )
    present = np.arange(counts.max())[:, None] < counts[order]
    steps, ranks = _places(present, input)
    batch_sizes = as_tensor(present.sum(1), dtypes.int64, "cpu")
    if enforce_sorted:
        return PackedSequence(input[steps, ranks], batch_sizes)
    sorted_indices = as_tensor(order, dtypes.int64, input.device)
    return PackedSequence(input[steps, sorted_indices[ranks]], batch_sizes, sorted_indices)


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: Number = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    """The inverse of `pack_padded_sequence`: the padded batch, and the lengths."""
    data, batch_sizes, _, unsorted_indices = sequence
    sizes = step_sizes("pad_packed_sequence", data, batch_sizes)
    if total_length is not None and total_length < len(sizes):
        raise ValueError(
            f"pad_packed_sequence(): total_length is {total_length}, but the longest sequence has "
            f"{len(sizes)} steps"
        )
    present = np.arange(sizes[0]) < np.array(sizes)[:, None]
    padded = data.new_full((total_length or len(sizes), sizes[0], *data.shape[1:]), padding_value)
    padded[_places(present, data)] = data
    lengths = as_tensor(present.sum(0), dtypes.int64, "cpu")
    if batch_first:
        padded = padded.transpose(0, 1)
    if unsorted_indices is None:
        return padded, lengths
    padded = padded.index_select(0 if batch_first else 1, unsorted_indices)
    return padded, lengths[unsorted_indices.cpu()]


def unpad_sequence(
    padded_sequences: Tensor, lengths: Tensor | Sequence[int], batch_first: bool = False
) -> list[Tensor]:
    """The inverse of `pad_sequence`: a copy of each sequence, without its padding."""
    sequences = padded_sequences.unbind(0 if batch_first else 1)
    counts = as_tensor(lengths, dtypes.int64, "cpu").tolist()
    return [each[: max(count, 0)].clone() for each, count in zip(sequences, counts, strict=True)]


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    """Pack tensors whose first dimensions differ."""
    lengths = [len(each) for each in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, enforce_sorted=enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    """The inverse of `pack_sequence`."""
    return unpad_sequence(*pad_packed_sequence(packed_sequences))


_publish(globals())
