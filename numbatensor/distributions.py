"""Probability distributions, as in `torch.distributions`. A seed gives PyTorch's samples."""

from . import _missing
from ._distributions import (
    Bernoulli,
    Beta,
    Categorical,
    Distribution,
    MultivariateNormal,
    Normal,
    Uniform,
)
from ._ops.declaration import publish as _publish

__all__ = [
    "Bernoulli",
    "Beta",
    "Categorical",
    "Distribution",
    "MultivariateNormal",
    "Normal",
    "Uniform",
]
_publish(globals())
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
