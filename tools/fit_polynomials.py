"""Write `numbatensor/_scalar/library/fits.py`: the polynomials inside the transcendental functions.

Each is a weighted least-squares fit on Chebyshev nodes, which is within a bit of the minimax one.
Coefficients are rounded one at a time, lowest first, and the rest refitted to make up for it.
It needs mpmath.
"""

import textwrap
from pathlib import Path

import mpmath as mp
import numpy as np

mp.mp.dps = 80
NODES = 80
TARGET = Path(__file__).parents[1] / "numbatensor/_scalar/library/fits.py"


def odd(function):
    """P, where function(x) = x + x^3 P(x^2), and the weight that makes its error relative."""
    return (
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def relative(function):
    return function, lambda x: 1 / function(x)


def scaled_erfc(x):
    return mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x)


def erfinv_over_x(w):
    x = mp.sqrt(-mp.expm1(-w))
    return mp.erfinv(x) / x


# What it is for; the function and the weight; the range and the terms for float32 and for float64.
FITS = {
    "exp": (
        "exp(x) = 1 + x + x^2 P(x)",
        (lambda x: (mp.expm1(x) - x) / x**2, lambda x: x**2 / mp.expm1(x)),
        ((-0.347, 0.347, 5), (-0.347, 0.347, 11)),
    ),
    "exp2": (
        "2^x = 1 + x P(x)",
        (lambda x: (2**x - 1) / x, lambda x: x / 2**x),
        ((-0.5, 0.5, 6), (-0.5, 0.5, 11)),
    ),
    "atanh": ("atanh(x) = x + x^3 P(x^2)", odd(mp.atanh), ((0, 0.0295, 3), (0, 0.0295, 7))),
    "sinh": ("sinh(x) = x + x^3 P(x^2)", odd(mp.sinh), ((0, 1, 3), (0, 1, 7))),
    "sin": ("sin(x) = x + x^3 P(x^2)", odd(mp.sin), ((0, 0.64, 3), (0, 0.62, 6))),
    "cos": (
        "cos(x) = 1 + x^2 P(x^2)",
        (lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z),
        ((0, 0.64, 4), (0, 0.62, 7)),
    ),
    "asin": ("asin(x) = x + x^3 P(x^2)", odd(mp.asin), ((0, 0.25, 5), (0, 0.25, 12))),
    "atan": ("atan(x) = x + x^3 P(x^2)", odd(mp.atan), ((0, 1, 8), (0, 1, 20))),
    "erf": (
        "erf(x) = x + x P(x^2)",
        (lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, lambda z: 1),
        ((0, 1, 7), (0, 1, 12)),
    ),
    "log2_erfc": (
        "erfc(1 + x) = 2^P(x)",
        (lambda x: mp.log(mp.erfc(1 + x), 2), lambda x: mp.erfc(1 + x)),
        ((0, 3, 7), (0, 5, 17)),
    ),
    # These serve only results of float32, the last two by way of float64.
    "erfc": (
        "erfc(x) = exp(-x^2) (1 + P((x - 2) / (x + 2))) / (1 + 2x)",
        (lambda q: scaled_erfc(2 * (1 + q) / (1 - q)) - 1, lambda q: 1),
        ((-1, 0.68, 11),),
    ),
    "erfinv": (
        "erfinv(x) = x P(w - 2.5), where w = -log(1 - x^2)",
        relative(lambda t: erfinv_over_x(t + 2.5)),
        ((-2.5, 2.5, 10),),
    ),
    "erfinv_tail": (
        "erfinv(x) = x P(sqrt(w) - 3)",
        relative(lambda t: erfinv_over_x((t + 3) ** 2)),
        ((-0.77, 1, 9),),
    ),
    "i0": ("i0(x) = P(x^2)", relative(lambda z: mp.besseli(0, mp.sqrt(z))), (None, (0, 25, 9))),
    "i0_tail": (
        "i0(x) = exp(x) P(1 / x) / sqrt(x)",
        relative(lambda t: mp.besseli(0, 1 / t) / mp.exp(1 / t) / mp.sqrt(t)),
        (None, (0.0107, 0.2, 9)),
    ),
}


def fit(function, weight, low, high, terms, precision):
    middle, half = (mp.mpf(high) + low) / 2, (mp.mpf(high) - low) / 2
    nodes = [middle + half * mp.cospi(mp.mpf(2 * k + 1) / (2 * NODES)) for k in range(NODES)]
    weights = [weight(x) for x in nodes]
    left = mp.matrix([function(x) * w for x, w in zip(nodes, weights)])
    coefficients = []
    for power in range(terms):
        basis = mp.matrix([[w * x**k for k in range(power, terms)] for x, w in zip(nodes, weights)])
        coefficients.append(precision(mp.lu_solve(basis.T * basis, basis.T * left)[0]))
        left -= basis[:, 0] * float(coefficients[-1])
    return coefficients, float(mp.norm(left, mp.inf)) / np.finfo(precision).eps


def main():
    text = '"""Written by `tools/fit_polynomials.py`: coefficients for float32, then float64."""\n'
    text += "\nfrom .intrinsics import polynomial\n\n# fmt: off\n"
    for name, (meaning, problem, ranges) in FITS.items():
        text += f"\n# {meaning}\n{name} = polynomial(\n"
        for how, precision in zip(ranges, (np.float32, np.float64)):
            if not how:
                text += "    (),\n"
                continue
            coefficients, error = fit(*problem, *how, precision)
            print(f"{name:10} {precision.__name__}: the fit is within {error:.2f} epsilon")
            listed = f"({', '.join(map(str, coefficients))}),"
            text += textwrap.fill(listed, 100, initial_indent=" " * 4, subsequent_indent=" " * 5)
            text += "\n"
        text += ")\n"
    TARGET.write_text(text)


if __name__ == "__main__":
    main()
