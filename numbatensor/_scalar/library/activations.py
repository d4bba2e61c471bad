"""The activations of neural networks that are not named in mathematics. A NaN passes through."""

from typing import Any

from .exponential import exp, expm1, tanh

SELU_ALPHA, SELU_SCALE = 1.6732632423543772, 1.0507009873554805
"""With these, a mean of 0 and a variance of 1 are a fixed point (Klambauer et al., 2017)."""


def threshold(a: Any, limit: Any, value: Any) -> Any:
    return value if a <= limit else a


def hardshrink(a: Any, lambd: Any) -> Any:
    return type(a)(0) if abs(a) <= lambd else a


def softshrink(a: Any, lambd: Any) -> Any:
    return a - lambd if a > lambd else a + lambd if a < -lambd else a * type(a)(0)


def tanhshrink(a: Any) -> Any:
    return a - tanh(a)


def softsign(a: Any) -> Any:
    return a / (type(a)(1) + abs(a))


def _relu6(a: Any) -> Any:
    return type(a)(0) if a < 0 else type(a)(6) if a > 6 else a


def hardsigmoid(a: Any) -> Any:
    return _relu6(a + type(a)(3)) / type(a)(6)


def hardswish(a: Any) -> Any:
    return a * _relu6(a + type(a)(3)) / type(a)(6)


def elu(a: Any, alpha: Any) -> Any:
    return a if a > 0 else expm1(a) * alpha


def celu(a: Any, alpha: Any) -> Any:
    return a if a > 0 else expm1(a / alpha) * alpha


def selu(a: Any) -> Any:
    return a * type(a)(SELU_SCALE) if a > 0 else expm1(a) * type(a)(SELU_ALPHA * SELU_SCALE)


def mish(a: Any) -> Any:
    """tanh(log(1 + e)) is n / (n + 2), where n = e (e + 2). Beyond 20 that rounds to 1."""
    grown = exp(type(a)(20) if a > 20 else a)
    n = grown * (grown + type(a)(2))
    return a * (n / (n + type(a)(2)))


def glu(a: Any, gate: Any) -> Any:
    return a / (type(a)(1) + exp(-gate))
