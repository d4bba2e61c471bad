"""The loss of connectionist temporal classification (Graves et al., 2006).

A target's labels are set between blanks, and each of those is a state. At each step of time a path
stays in its state, moves to the next, or skips a blank between two labels that differ. The forward
algorithm sums the probabilities of all the paths that end in one of the last two states.
"""

import math
from collections.abc import Sequence

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Ints, one_or_more
from ..._dispatch.copying import cast, convert
from ..._dispatch.host import from_numpy
from ..._tensor.tensor import Tensor
from ..creation.ranges import counting
from ..declaration import function
from ..indexing.bounds import all_below
from .loss_terms import check_floats, combine_losses, reduction_of
from .padding import pad


def _lengths(name: str, given: Tensor | Sequence[int], batch: int, most: int) -> Ints:
    if isinstance(given, Tensor):
        if given.dtype not in dtypes.INTEGERS:
            raise RuntimeError(f"ctc_loss(): {name} must be integers, got {given.dtype}")
        given = given.reshape(-1).tolist()
    lengths = one_or_more(given, "ctc_loss")
    if len(lengths) != batch or not all(0 <= each <= most for each in lengths):
        raise RuntimeError(
            f"ctc_loss(): {name} must be {batch} numbers from 0 to {most}, got {list(lengths)}"
        )
    return lengths


def _states(targets: Tensor, lengths: Tensor, longest: int, blank: int) -> Tensor:
    """The class of each state of each target. Those past a target's end are blanks."""
    places = counting(longest, lengths._type)
    is_label = places < lengths[:, None]
    if targets.ndim == 1:
        starts = lengths.cumsum(0) - lengths
        targets = targets.take((starts[:, None] + places).where(is_label, 0))
    states = lengths.new_full((len(lengths), 2 * longest + 1), blank)
    states[:, 1::2] = targets[:, :longest].where(is_label, blank)
    return states


def _log_likelihoods(emissions: Tensor, states: Tensor, steps: Tensor, labels: Tensor) -> Tensor:
    """`emissions` has the log-probability of each state at each time, T x N x S."""
    cannot_skip = states == pad(states, (2, 0), "constant", -1)[:, :-2]
    # Two impossible states come first, so that every real one has two before it.
    reached = emissions.new_full((len(states), states.shape[1] + 2), -math.inf)
    reached[:, 2] = 0
    for time, emitted in enumerate(emissions):
        stay, move, skip = reached[:, 2:], reached[:, 1:-1], reached[:, :-2]
        arrivals = stay.logaddexp(move).logaddexp(skip.masked_fill(cannot_skip, -math.inf))
        stay.copy_(arrivals.add_(emitted).where(time < steps[:, None], stay))
    last = 2 * labels[:, None] + 2
    return reached.gather(1, last).logaddexp(reached.gather(1, last - 1))[:, 0]


@function(namespace="nn.functional")
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """Minus the log-probability that T x N x C scores spell each target, in any alignment.

    The targets are padded rows, or one after another in a vector. The mean is of each loss over its
    target's length.
    """
    name = "ctc_loss"
    how = reduction_of(name, None, None, reduction)
    check_floats(name, log_probs)
    if log_probs.ndim not in (2, 3) or targets.ndim not in (1, 2) or not log_probs.numel():
        raise RuntimeError(
            f"{name}(): expected T x N x C or T x C log-probabilities, none of them 0, and a "
            f"vector or matrix of targets; got {list(log_probs.shape)} and {list(targets.shape)}"
        )
    scores = log_probs if log_probs.ndim == 3 else log_probs[:, None]
    times, batch, classes = scores.shape
    steps = _lengths("input_lengths", input_lengths, batch, times)
    labels = _lengths("target_lengths", target_lengths, batch, targets.shape[-1])
    if len(targets) != (wanted := batch if targets.ndim == 2 else sum(labels)):
        raise RuntimeError(f"{name}(): expected {wanted} targets, got {list(targets.shape)}")
    longs = scores._type.siblings[dtypes.int64]
    step_counts, label_counts = convert(from_numpy(np.array([steps, labels], np.int64)), longs)
    states = _states(convert(targets, longs), label_counts, max(labels), blank)
    if not all_below(states, classes):
        raise RuntimeError(f"{name}(): blank and the targets must be from 0 to {classes - 1}")
    emissions = cast(scores[: max(steps)], scores.dtype._opmath).take_along_dim(states[None], 2)
    losses = _log_likelihoods(emissions, states, step_counts, label_counts).neg()
    if zero_infinity:
        losses.masked_fill_(losses == math.inf, 0)
    if how == "mean":
        losses.div_(cast(label_counts.clamp_min(1), losses.dtype))
    return cast(combine_losses(losses.view(log_probs.shape[1:-1]), how), scores.dtype)
