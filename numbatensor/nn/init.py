"""Initial weights. Each function fills a tensor in place and gives it back.

They draw what PyTorch's draw, in the same order, so that one seed gives the same model.
"""

import functools
import math
import warnings
from collections.abc import Callable

from .._generated import functions, linalg
from .._ops.random.generator import Generator
from .._tensor.tensor import Tensor

__all__ = [
    "calculate_gain", "constant", "constant_", "dirac", "dirac_", "eye", "eye_", "kaiming_normal",
    "kaiming_normal_", "kaiming_uniform", "kaiming_uniform_", "normal", "normal_", "ones_",
    "orthogonal", "orthogonal_", "sparse", "sparse_", "trunc_normal_", "uniform", "uniform_",
    "xavier_normal", "xavier_normal_", "xavier_uniform", "xavier_uniform_", "zeros_",
]  # fmt: skip

_GAINS = {
    **dict.fromkeys(("linear", "sigmoid", "conv1d", "conv2d", "conv3d"), 1),
    **dict.fromkeys(("conv_transpose1d", "conv_transpose2d", "conv_transpose3d"), 1),
    "tanh": 5 / 3,
    "relu": math.sqrt(2),
    "selu": 3 / 4,
}
_NORMAL_PROPOSALS_ABOVE_MASS = 0.3
"""If less of a normal distribution lies within the bounds, too many of its draws would miss."""


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor on the weights that makes up for an activation. `param` is a leaky slope."""
    if nonlinearity in _GAINS:
        return _GAINS[nonlinearity]
    if nonlinearity != "leaky_relu":
        known = ", ".join([*_GAINS, "leaky_relu"])
        raise ValueError(f"calculate_gain(): expected one of {known}; got {nonlinearity!r}")
    slope = 0.01 if param is None else param
    if isinstance(slope, bool) or not isinstance(slope, int | float):
        raise ValueError(f"calculate_gain(): the slope must be a number, got {param!r}")
    return math.sqrt(2 / (1 + slope**2))


def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Draw uniformly from `[a, b)`."""
    return tensor.uniform_(a, b, generator=generator)


def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Draw from a normal distribution."""
    return tensor.normal_(mean, std, generator=generator)


def trunc_normal_(
    tensor: Tensor,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> Tensor:
    """Draw from the part of a normal distribution between `a` and `b`, by rejection."""
    if tensor.is_meta:
        return tensor
    if not a - 2 * std <= mean <= b + 2 * std:
        warnings.warn(
            f"trunc_normal_(): the mean, {mean}, is more than 2 std from [{a}, {b}]", stacklevel=2
        )

    def propose_normal(draws: Tensor) -> Tensor:
        draws.normal_(mean, std, generator=generator)
        return (draws < a) | (draws > b)

    def propose_uniform(draws: Tensor) -> Tensor:
        peak = min(max(mean, a), b)
        scores = (draws.uniform_(a, b, generator=generator) - mean) / std
        log_odds = -0.5 * scores.square() + 0.5 * ((peak - mean) / std) ** 2
        return functions.empty_like(draws).uniform_(generator=generator).log_() > log_odds

    low, high = ((bound - mean) / (std * math.sqrt(2)) for bound in (a, b))
    mass = (math.erf(high) - math.erf(low)) / 2
    propose = propose_normal if mass > _NORMAL_PROPOSALS_ABOVE_MASS else propose_uniform
    rejected = propose(tensor)
    while rejected.any():
        draws = functions.empty_like(tensor)
        rejected_again = propose(draws)
        tensor.copy_(draws.where(rejected, tensor))
        rejected &= rejected_again
    return tensor


def constant_(tensor: Tensor, val: float) -> Tensor:
    """Fill with one value."""
    return tensor.fill_(val)


def ones_(tensor: Tensor) -> Tensor:
    """Fill with 1."""
    return tensor.fill_(1)


def zeros_(tensor: Tensor) -> Tensor:
    """Fill with 0."""
    return tensor.zero_()


def eye_(tensor: Tensor) -> Tensor:
    """Make a matrix the identity, with which a `Linear` passes its input on."""
    _check_matrix("eye_", tensor)
    tensor.zero_().diagonal().fill_(1)
    return tensor


def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    """Make filters with which a convolution passes its input on."""
    if tensor.ndim not in (3, 4, 5):
        raise ValueError(f"dirac_(): expected 3, 4 or 5 dimensions, got {tensor.shape}")
    if len(tensor) % groups:
        raise ValueError(f"dirac_(): {len(tensor)} filters do not divide into {groups} groups")
    if tensor.zero_().numel():
        centres = tensor[:, :, *[size // 2 for size in tensor.shape[2:]]]
        centres.unflatten(0, (groups, -1)).diagonal(0, 1, 2).fill_(1)
    return tensor


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Draw uniformly, with a standard deviation of `gain * sqrt(2 / (fan_in + fan_out))`."""
    bound = math.sqrt(3) * _xavier_std(tensor, gain)
    return tensor.uniform_(-bound, bound, generator=generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    """Draw normally, with a standard deviation of `gain * sqrt(2 / (fan_in + fan_out))`."""
    return tensor.normal_(0, _xavier_std(tensor, gain), generator=generator)


def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Draw uniformly, with a standard deviation of `gain / sqrt(fan)`. `a` is a leaky slope."""
    bound = math.sqrt(3) * _kaiming_std(tensor, a, mode, nonlinearity)
    return tensor.uniform_(-bound, bound, generator=generator)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Draw normally, with a standard deviation of `gain / sqrt(fan)`. `a` is a leaky slope."""
    return tensor.normal_(0, _kaiming_std(tensor, a, mode, nonlinearity), generator=generator)


def orthogonal_(tensor: Tensor, gain: float = 1, generator: Generator | None = None) -> Tensor:
    """Draw a matrix with orthonormal rows or columns. Later dimensions count as one."""
    if tensor.ndim < 2:
        raise ValueError(f"orthogonal_(): expected 2 dimensions or more, got {tensor.shape}")
    if not tensor.numel() or tensor.is_meta:
        return tensor
    rows, columns = len(tensor), tensor.numel() // len(tensor)
    draws = tensor.new_empty((rows, columns)).normal_(generator=generator)
    q, r = linalg.qr((draws.T if rows < columns else draws).to(tensor.dtype._opmath))
    q *= r.diagonal().sgn()  # without this, some matrices would be likelier than others
    return tensor.copy_((q.T if rows < columns else q).reshape(tensor.shape)).mul_(gain)


def sparse_(
    tensor: Tensor, sparsity: float, std: float = 0.01, generator: Generator | None = None
) -> Tensor:
    """Draw a matrix normally, and set a fraction of each column to 0.

    As in PyTorch, the default generator chooses the places of the zeros.
    """
    _check_matrix("sparse_", tensor)
    if tensor.is_meta:
        return tensor
    rows, columns = tensor.shape
    tensor.normal_(0, std, generator=generator)
    for column in range(columns):
        tensor[functions.randperm(rows)[: math.ceil(sparsity * rows)], column] = 0
    return tensor


def _check_matrix(op: str, tensor: Tensor) -> None:
    if tensor.ndim != 2:
        raise ValueError(f"{op}(): expected 2 dimensions, got {tensor.shape}")


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    """How many inputs reach each output of a weight, and how many outputs each input reaches."""
    if tensor.ndim < 2:
        raise ValueError(f"only a weight of 2 dimensions or more has fans, got {tensor.shape}")
    outputs, inputs, *kernel_size = tensor.shape
    return inputs * math.prod(kernel_size), outputs * math.prod(kernel_size)


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"mode must be 'fan_in' or 'fan_out', got {mode!r}")
    fan_in, fan_out = _calculate_fan_in_and_fan_out(tensor)
    return fan_in if mode.lower() == "fan_in" else fan_out


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / sum(_calculate_fan_in_and_fan_out(tensor)))


def _kaiming_std(tensor: Tensor, slope: float, mode: str, nonlinearity: str) -> float:
    if 0 in tensor.shape:
        return 0.0
    return calculate_gain(nonlinearity, slope) / math.sqrt(_calculate_correct_fan(tensor, mode))


def _deprecated(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """A function under its former name, which had no underscore."""
    name = function.__name__.removesuffix("_")

    @functools.wraps(function)
    def warn_and_call(*args: object, **kwargs: object) -> Tensor:
        warnings.warn(f"nn.init.{name} is deprecated; use {name}_", FutureWarning, stacklevel=2)
        return function(*args, **kwargs)

    warn_and_call.__name__ = warn_and_call.__qualname__ = name
    warn_and_call.__doc__ = f"A deprecated name of `{name}_`."
    return warn_and_call


constant = _deprecated(constant_)
dirac = _deprecated(dirac_)
eye = _deprecated(eye_)
kaiming_normal = _deprecated(kaiming_normal_)
kaiming_uniform = _deprecated(kaiming_uniform_)
normal = _deprecated(normal_)
orthogonal = _deprecated(orthogonal_)
sparse = _deprecated(sparse_)
uniform = _deprecated(uniform_)
xavier_normal = _deprecated(xavier_normal_)
xavier_uniform = _deprecated(xavier_uniform_)

# Packages import these private names of PyTorch's.
_no_grad_fill_ = constant_
_no_grad_normal_ = normal_
_no_grad_trunc_normal_ = trunc_normal_
_no_grad_uniform_ = uniform_
_no_grad_zero_ = zeros_
