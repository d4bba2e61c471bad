"""The activations that turn scores into probabilities."""

from ..._core.callers import warn
from ..._core.dtypes import dtype as DType
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function


def _implicit_dim(name: str, input: Tensor) -> int:
    warn(f"{name}(): leaving out `dim` is deprecated")
    return int(input.ndim not in (0, 1, 3))


@function(namespace="nn.functional")
def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: object = 3, dtype: DType | None = None
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    return input.softmax(_implicit_dim("softmax", input) if dim is None else dim, dtype)


@function(namespace="nn.functional")
def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: object = 3, dtype: DType | None = None
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    return input.log_softmax(_implicit_dim("log_softmax", input) if dim is None else dim, dtype)


@function(namespace="nn.functional")
def softmin(
    input: Tensor, dim: int | None = None, _stacklevel: object = 3, dtype: DType | None = None
) -> Tensor:
    """`softmax(-input)`."""
    return input.neg().softmax(_implicit_dim("softmin", input) if dim is None else dim, dtype)


@function(namespace="nn.functional")
def gumbel_softmax(
    logits: Tensor, tau: Real = 1, hard: bool = False, eps: Real = 1e-10, dim: int = -1
) -> Tensor:
    """A soft draw of a class at the temperature `tau`, or if `hard` a one-hot one."""
    if eps != 1e-10:
        warn("gumbel_softmax(): eps is deprecated, and has no effect")
    noise = logits.new_empty(logits.shape).exponential_().log_()
    soft = (logits - noise).div_(tau).softmax(dim)
    return soft.new_zeros(soft.shape).scatter_(dim, soft.argmax(dim, True), 1.0) if hard else soft
