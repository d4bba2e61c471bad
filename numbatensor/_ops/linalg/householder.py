"""QR in LAPACK's packed form, where Q is a product of reflections `I - tau * v @ v.mH`.

Each `v` is a column below the diagonal, with a 1 on it.
"""

from typing import NamedTuple

import numpy as np

from ..._core.arguments import Array
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.copying import cast
from ..._tensor.tensor import Tensor
from ..creation.factories import eye
from ..declaration import function, op
from ..results import named
from .lapack import check_decomposable, in_double, lapack
from .triangular import solve_triangular


class Reflections(NamedTuple):
    a: Tensor
    tau: Tensor


_Geqrf = named(Reflections, "geqrf")


def _packed_qr(a: Array) -> tuple[Array, Array]:
    transposed, tau = np.linalg.qr(a, "raw")
    return transposed.mT, tau


@op(out="cast", host_only=True)
def geqrf(input: Tensor) -> Reflections:
    """QR, packed: `R` with the vectors of `Q`'s reflections below it, and their factors `tau`."""
    check_decomposable("geqrf", input)
    return _Geqrf(*lapack("geqrf", _packed_qr, input))


def _check_reflections(name: str, packed: Tensor, tau: Tensor) -> None:
    check_decomposable(name, packed)
    same_device(name, (packed._type, tau._type))
    same_dtype(name, packed._type, tau._type)
    most = min(packed.shape[-2:])
    if tau.ndim != packed.ndim - 1 or tau.shape[:-1] != packed.shape[:-2] or tau.shape[-1] > most:
        raise RuntimeError(
            f"{name}(): tau must have the batch of the matrices {list(packed.shape)} and at most "
            f"{most} factors for each, got the shape {list(tau.shape)}"
        )


def _reflect(packed: Tensor, tau: Tensor, C: Tensor, adjoint: bool) -> Tensor:
    """`Q @ C`, or `Q.mH @ C`, by matrix products rather than one reflection at a time.

    Q is `I - V @ T @ V.mH`. The inverse of T has `1 / tau` on its diagonal, and above that the
    elements of `V.mH @ V`. Scaling its rows by `tau` spares a division by zero.
    """
    V = in_double(packed[..., : tau.shape[-1]]).tril(-1)
    V.diagonal(0, -2, -1).fill_(1)
    wide = in_double(C)
    scaled = in_double(tau.conj() if adjoint else tau).unsqueeze(-1) * V.mH
    weights = solve_triangular(scaled @ V, scaled @ wide, upper=not adjoint, unitriangular=True)
    return cast(wide - V @ weights, C.dtype)


@function(namespace="linalg", out="cast")
def householder_product(input: Tensor, tau: Tensor) -> Tensor:
    """The first columns of the `Q` that `geqrf` packed, as many as `input` has."""
    name = "linalg.householder_product"
    _check_reflections(name, input, tau)
    rows, columns = input.shape[-2:]
    if rows < columns:
        raise RuntimeError(f"{name}(): expected no more columns than rows, got {input.shape}")
    return _reflect(input, tau, eye(rows, columns, ttype=input._type), adjoint=False)


@op(out="cast")
def orgqr(input: Tensor, input2: Tensor) -> Tensor:
    """`linalg.householder_product`."""
    return householder_product(input, input2)


@op(out="cast")
def ormqr(
    input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: bool = False
) -> Tensor:
    """`Q @ input3`, or without `left` `input3 @ Q`, for the square `Q` that `geqrf` packed.

    `input2` is its `tau`. With `transpose`, `Q.mH` takes its place.
    """
    _check_reflections("ormqr", input, input2)
    check_decomposable("ormqr", input3)
    same_dtype("ormqr", input._type, input3._type)
    C = input3 if left else input3.mH
    if C.shape[:-1] != input.shape[:-1]:
        raise RuntimeError(
            f"ormqr(): the reflections {list(input.shape)} do not fit {list(input3.shape)} "
            f"from the {'left' if left else 'right'}"
        )
    product = _reflect(input, input2, C, adjoint=bool(transpose) == bool(left))
    return product if left else product.mH
