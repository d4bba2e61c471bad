"""Distributions that code around a model samples from."""

import math
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ._core import dtypes
from ._core.layout import Size
from ._core.limits import finfo
from ._generated import functional, linalg
from ._generated import functions as ops
from ._tensor.tensor import Tensor

Value = Tensor | float
Shape = Sequence[int]


def broadcast_all(*values: Value) -> tuple[Tensor, ...]:
    """Numbers take the dtype and device of the first tensor."""
    model = next((each for each in values if isinstance(each, Tensor)), ops.empty(0))
    tensors = [each if isinstance(each, Tensor) else model.new_tensor(each) for each in values]
    return ops.broadcast_tensors(*tensors)


def _held_inside(probs: Tensor) -> Tensor:
    eps = finfo(probs.dtype).eps
    return probs.clamp(eps, 1 - eps)


class Distribution:
    """The base class. Unless `validate_args` is False, impossible values raise ValueError."""

    has_rsample = False
    _validate_args = True
    _shown: tuple[str, ...] = ()

    def __init__(
        self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None
    ) -> None:
        self._batch_shape, self._event_shape = Size(batch_shape), Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        Distribution._validate_args = bool(value)

    @property
    def batch_shape(self) -> Size:
        return self._batch_shape

    @property
    def event_shape(self) -> Size:
        return self._event_shape

    @property
    def variance(self) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define variance")

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def _extended_shape(self, sample_shape: Shape = ()) -> Size:
        return Size((*sample_shape, *self._batch_shape, *self._event_shape))

    def _require(self, holds: Tensor, what: str) -> None:
        if self._validate_args and not holds.all():
            raise ValueError(f"{type(self).__name__}: expected {what}, but found invalid values")

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """Samples, of the shape `sample_shape + batch_shape`."""
        return self.rsample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        """`sample`, for a continuous distribution."""
        raise NotImplementedError(f"{type(self).__name__} does not define rsample()")

    def __repr__(self) -> str:
        values = {name: getattr(self, name) for name in self._shown}
        parts = [f"{name}: {x if x.numel() == 1 else x.shape}" for name, x in values.items()]
        return f"{type(self).__name__}({', '.join(parts)})"


class Uniform(Distribution):
    """Numbers from `low` up to `high`, all equally likely."""

    has_rsample, _shown = True, ("low", "high")

    def __init__(self, low: Value, high: Value, validate_args: bool | None = None) -> None:
        self.low, self.high = broadcast_all(low, high)
        super().__init__(self.low.shape, validate_args=validate_args)
        self._require(self.low < self.high, "low to be less than high")

    @property
    def mean(self) -> Tensor:
        return (self.high + self.low) / 2

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low).square() / 12

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        fraction = self.low.new_empty(self._extended_shape(sample_shape)).uniform_()
        return self.low + fraction * (self.high - self.low)

    def _check(self, value: Tensor) -> Tensor:
        self._require((self.low <= value) & (value <= self.high), "a value from low to high")
        return value

    def log_prob(self, value: Tensor) -> Tensor:
        inside = (self.low <= self._check(value)) & (value < self.high)
        return inside.type_as(self.low).log() - self.entropy()

    def cdf(self, value: Tensor) -> Tensor:
        return ((self._check(value) - self.low) / (self.high - self.low)).clamp(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return value * (self.high - self.low) + self.low

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()


class Normal(Distribution):
    """The normal distribution of mean `loc` and standard deviation `scale`."""

    has_rsample, _shown = True, ("loc", "scale")
    _LOG_ROOT_TAU = math.log(math.tau) / 2

    def __init__(self, loc: Value, scale: Value, validate_args: bool | None = None) -> None:
        self.loc, self.scale = broadcast_all(loc, scale)
        super().__init__(self.loc.shape, validate_args=validate_args)
        self._require(~self.loc.isnan() & (self.scale > 0), "a real loc and a positive scale")

    @property
    def mean(self) -> Tensor:
        return self.loc

    mode = mean

    @property
    def variance(self) -> Tensor:
        return self.scale.square()

    @property
    def stddev(self) -> Tensor:
        return self.scale

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = self.loc.new_empty(self._extended_shape(sample_shape)).normal_()
        return self.loc + noise * self.scale

    def _standardised(self, value: Tensor) -> Tensor:
        self._require(~value.isnan(), "a real value")
        return (value - self.loc) / self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        return self._standardised(value).square() / -2 - self.scale.log() - self._LOG_ROOT_TAU

    def cdf(self, value: Tensor) -> Tensor:
        return (1 + (self._standardised(value) / math.sqrt(2)).erf()) / 2

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * (2 * value - 1).erfinv() * math.sqrt(2)

    def entropy(self) -> Tensor:
        return 0.5 + self._LOG_ROOT_TAU + self.scale.log()


def _the_one_given(probs: Any, logits: Any) -> tuple[str, Any]:
    if (probs is None) is (logits is None):
        raise ValueError("expected either `probs` or `logits`, but not both")
    return ("logits", logits) if probs is None else ("probs", probs)


def is_positive_definite(matrices: Tensor) -> Tensor:
    """For each matrix, whether it is symmetric and has a Cholesky factor."""
    is_symmetric = matrices.isclose(matrices.mT, atol=1e-6).flatten(-2).all(-1)
    return is_symmetric & (linalg.cholesky_ex(matrices).info == 0)


class MultivariateNormal(Distribution):
    """Normal vectors, given their covariance, its inverse, or its lower Cholesky factor."""

    has_rsample, _shown = True, ("loc", "covariance_matrix")

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        given = [x for x in (covariance_matrix, precision_matrix, scale_tril) if x is not None]
        if len(given) != 1 or loc.ndim < 1 or given[0].shape[-2:] != loc.shape[-1:] * 2:
            raise ValueError(
                "MultivariateNormal: expected a vector `loc`, and one square matrix of its size as "
                "`covariance_matrix`, `precision_matrix` or `scale_tril`"
            )
        (matrix,) = given
        batch = ops.broadcast_shapes(loc.shape[:-1], matrix.shape[:-2])
        super().__init__(batch, loc.shape[-1:], validate_args)
        if scale_tril is None:
            self._require(is_positive_definite(matrix), "a positive definite matrix")
            matrix = linalg.cholesky(matrix)
            if precision_matrix is not None:
                matrix = linalg.cholesky(matrix.cholesky_inverse())
        else:
            self._require(matrix == matrix.tril(), "a lower triangular scale_tril")
            self._require(matrix.diagonal(0, -2, -1) > 0, "a positive diagonal in scale_tril")
        self.loc, self.scale_tril = loc.expand(*batch, -1), matrix.expand(*batch, -1, -1)

    @property
    def covariance_matrix(self) -> Tensor:
        return self.scale_tril @ self.scale_tril.mT

    @property
    def precision_matrix(self) -> Tensor:
        return self.scale_tril.cholesky_inverse()

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return self.scale_tril.square().sum(-1)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = self.loc.new_empty(self._extended_shape(sample_shape)).normal_()
        return self.loc + (noise.unsqueeze(-2) @ self.scale_tril.mT).squeeze(-2)

    def _log_of_peak(self) -> Tensor:
        spread = self.scale_tril.diagonal(0, -2, -1).log().sum(-1)
        return -spread - self.event_shape[0] * math.log(2 * math.pi) / 2

    def log_prob(self, value: Tensor) -> Tensor:
        self._require(~value.isnan(), "numbers")
        offsets = (value - self.loc).unsqueeze(-1)
        whitened = linalg.solve_triangular(self.scale_tril, offsets, upper=False)
        return self._log_of_peak() - whitened.square().sum((-2, -1)) / 2

    def entropy(self) -> Tensor:
        return self.event_shape[0] / 2 - self._log_of_peak()


class Categorical(Distribution):
    """An index into the last dimension of `probs`, or of `logits`. Neither need be normalised."""

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, given = _the_one_given(probs, logits)
        if not given.ndim:
            raise ValueError(f"Categorical: `{name}` must have at least one dimension")
        super().__init__(given.shape[:-1], validate_args=validate_args)
        self._shown, self._num_events = (name,), given.shape[-1]
        if probs is None:
            self.logits = given - given.logsumexp(-1, True)
            self._require(~self.logits.isnan(), "real logits")
        else:
            self.probs = given / given.sum(-1, True)
            self._require(self.probs >= 0, "probs that are not negative, with a positive sum")

    @cached_property
    def probs(self) -> Tensor:
        return self.logits.softmax(-1)

    @cached_property
    def logits(self) -> Tensor:
        return _held_inside(self.probs).log()

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        rows = self.probs.reshape(-1, self._num_events)
        drawn = rows.multinomial(math.prod(sample_shape), True)
        return drawn.T.reshape(self._extended_shape(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        self._require((value % 1 == 0) & (value >= 0) & (value < self._num_events), "an index")
        index, logits = ops.broadcast_tensors(value.long()[..., None], self.logits)
        return logits.gather(-1, index[..., :1]).squeeze(-1)

    def entropy(self) -> Tensor:
        return -(self.logits.clamp(finfo(self.logits.dtype).min) * self.probs).sum(-1)


class Bernoulli(Distribution):
    """1 with the probability `probs`, or the log-odds `logits`; and otherwise 0."""

    def __init__(
        self,
        probs: Value | None = None,
        logits: Value | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, given = _the_one_given(probs, logits)
        (vars(self)[name],), self._shown = broadcast_all(given), (name,)
        super().__init__(self.probs.shape, validate_args=validate_args)
        self._require((self.probs >= 0) & (self.probs <= 1), "probs from 0 to 1")

    @cached_property
    def probs(self) -> Tensor:
        return self.logits.sigmoid()

    @cached_property
    def logits(self) -> Tensor:
        return _held_inside(self.probs).logit()

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self.probs.expand(self._extended_shape(sample_shape)).bernoulli()

    def _log_likelihood(self, value: Tensor) -> Tensor:
        return functional.logsigmoid(self.logits) - (1 - value) * self.logits

    def log_prob(self, value: Tensor) -> Tensor:
        self._require((value == 0) | (value == 1), "0 or 1")
        return self._log_likelihood(value)

    def entropy(self) -> Tensor:
        return -self._log_likelihood(self.probs)


def _gamma(shape: float) -> float:
    """Marsaglia and Tsang's method, which takes from the stream what PyTorch takes."""

    def uniform() -> float:
        return 1 - ops.rand((), dtype=dtypes.float64).item()

    if not shape > 0:
        return 0 if shape == 0 else math.nan
    boost, shape = (uniform() ** (1 / shape), shape + 1) if shape < 1 else (1, shape)
    d = shape - 1 / 3
    while True:
        x = ops.randn((), dtype=dtypes.float64).item()
        if (v := (1 + x / math.sqrt(9 * d)) ** 3) > 0:
            u = uniform()
            if u < 1 - 0.0331 * x**4 or math.log(u) < x * x / 2 + d * (1 - v + math.log(v)):
                return boost * d * v


def sample_dirichlet(concentration: Tensor) -> Tensor:
    """Points on the simplex of the last dimension. They are drawn one by one, in Python."""
    drawn = [max(_gamma(each), sys.float_info.min) for each in concentration.flatten().tolist()]
    gammas = concentration.new_tensor(drawn, dtype=dtypes.float64).view(concentration.shape)
    limits = finfo(concentration.dtype)
    points = (gammas / gammas.sum(-1, True)).to(concentration.dtype)
    return points.clamp(limits.tiny, 1 - limits.eps / 2)


class Beta(Distribution):
    """The beta distribution. Sampling suits a few numbers at a time, as mixing images needs."""

    has_rsample, _shown = True, ("concentration1", "concentration0")

    def __init__(
        self, concentration1: Value, concentration0: Value, validate_args: bool | None = None
    ) -> None:
        self.concentration1, self.concentration0 = a, b = broadcast_all(
            concentration1, concentration0
        )
        super().__init__(a.shape, validate_args=validate_args)
        self._require((a > 0) & (b > 0), "positive concentrations")

    @property
    def mean(self) -> Tensor:
        return self.concentration1 / (self.concentration1 + self.concentration0)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self.concentration1 + self.concentration0 + 1)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        pairs = ops.stack([self.concentration1, self.concentration0], -1)
        return sample_dirichlet(pairs.expand(*self._extended_shape(sample_shape), 2))[..., 0]

    def log_prob(self, value: Tensor) -> Tensor:
        self._require((value >= 0) & (value <= 1), "a value from 0 to 1")
        a, b = self.concentration1, self.concentration0
        scale = (a + b).lgamma() - a.lgamma() - b.lgamma()
        return (a - 1).xlogy(value) + (b - 1).xlogy(1 - value) + scale
