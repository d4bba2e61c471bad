"""The adaptive softmax of Grave et al. (2017), for very many classes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._generated.functions import cat
from ..._tensor.tensor import Tensor
from .container import ModuleList, Sequential
from .linear import Linear
from .module import Module

__all__ = ["AdaptiveLogSoftmaxWithLoss"]


class _ASMoutput(NamedTuple):
    output: Tensor
    """The log-probability of each target."""
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Module):
    """A head scores the commonest classes, and each cluster of rarer ones as a whole.

    A cluster starts at each cutoff. It has its own tail, `div_value` times narrower than the last.
    """

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        limits = [*cutoffs, n_classes]
        if not cutoffs or not all(low < high == int(high) for low, high in pairwise([0, *limits])):
            raise ValueError(
                "AdaptiveLogSoftmaxWithLoss(): cutoffs must be one or more rising integers from 1 "
                f"to {n_classes - 1}, got {list(cutoffs)}"
            )
        self.in_features = in_features
        self.n_classes = n_classes
        self.cutoffs = limits
        self.div_value = div_value
        self.head_bias = head_bias
        self.shortlist_size = limits[0]
        self.n_clusters = len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for depth, (low, high) in enumerate(pairwise(limits), 1):
            width = int(in_features // div_value**depth)
            narrow = Linear(in_features, width, False, device, dtype)
            self.tail.append(Sequential(narrow, Linear(width, high - low, False, device, dtype)))

    def reset_parameters(self) -> None:
        for layer in self.modules():
            if isinstance(layer, Linear):
                layer.reset_parameters()

    def forward(self, input_: Tensor, target_: Tensor) -> _ASMoutput:
        name = "AdaptiveLogSoftmaxWithLoss"
        if input_.ndim not in (1, 2) or target_.shape != input_.shape[:-1]:
            raise RuntimeError(
                f"{name}(): expected a vector and a class, or batches of both; "
                f"got {list(input_.shape)} and {list(target_.shape)}"
            )
        if ((target_ < 0) | (target_ >= self.n_classes)).any():
            raise RuntimeError(f"{name}(): the targets must be from 0 to {self.n_classes - 1}")
        rows, classes = input_.reshape(-1, input_.shape[-1]), target_.reshape(-1, 1)
        head = self.head(rows).log_softmax(1)
        output = head.gather(1, classes.clamp_max(self.shortlist_size - 1))
        for k, (low, high) in enumerate(pairwise(self.cutoffs)):
            chosen = ((low <= classes) & (classes < high))[:, 0]
            within = self.tail[k](rows[chosen]).log_softmax(1).gather(1, classes[chosen] - low)
            output[chosen] = within + head[chosen, self.shortlist_size + k, None]
        return _ASMoutput(output.view(target_.shape), -output.mean())

    def log_prob(self, input: Tensor) -> Tensor:
        """The log-probability of every class."""
        head, common = self.head(input).log_softmax(-1), self.shortlist_size
        clusters = [
            tail(input).log_softmax(-1) + head[..., common + k, None]
            for k, tail in enumerate(self.tail)
        ]
        return cat([head[..., :common], *clusters], -1)

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class. The tails are run only where the head prefers a cluster."""
        best = self.head(input).argmax(-1)
        is_rare = best >= self.shortlist_size
        best[is_rare] = self.log_prob(input[is_rare]).argmax(-1)
        return best
