"""Maps from unconstrained matrices to orthogonal ones, for `parametrizations.orthogonal`."""

from ..._core.limits import finfo
from ..._generated import functions, linalg
from ..._tensor.tensor import Tensor
from ..modules.module import Module

MAPS = "matrix_exp", "cayley", "householder"


class _Orthogonal(Module):
    """A wide matrix is handled as its transpose, so the functions below see only tall ones."""

    base: Tensor | None

    def __init__(
        self, weight: Tensor, orthogonal_map: str, *, use_trivialization: bool = True
    ) -> None:
        super().__init__()
        if weight.is_complex() and orthogonal_map == "householder":
            raise ValueError("orthogonal(): the map 'householder' takes no complex weight")
        self.shape = weight.shape
        self.orthogonal_map = orthogonal_map
        if use_trivialization:
            self.register_buffer("base", None)

    def _tall(self, matrix: Tensor) -> Tensor:
        """It undoes itself."""
        return matrix.mT if self.shape[-2] < self.shape[-1] else matrix

    def forward(self, X: Tensor) -> Tensor:
        X = self._tall(X)
        if self.orthogonal_map == "householder":
            Q = _from_reflectors(X)
        else:
            Q = _from_skew(X, self.orthogonal_map)
        base = self._buffers.get("base")
        return self._tall(Q if base is None else base @ Q)

    def right_inverse(self, Q: Tensor) -> Tensor:
        if Q.shape != self.shape:
            raise ValueError(f"orthogonal(): expected the shape {self.shape}, got {Q.shape}")
        if "base" in self._buffers:
            self.base = _completed(self._tall(Q))
            start = functions.zeros_like(Q)
            start.diagonal(0, -2, -1).fill_(-1)  # which each map takes to the identity
            return start
        if self.orthogonal_map != "householder":
            raise NotImplementedError(
                f"orthogonal(): {self.orthogonal_map!r} has no inverse without use_trivialization"
            )
        return self._tall(_reflectors(self._tall(Q)))


def _identity(size: int, like: Tensor) -> Tensor:
    return functions.eye(size, dtype=like.dtype, device=like.device)


def _from_skew(X: Tensor, orthogonal_map: str) -> Tensor:
    """Through the skew-symmetric matrix that has the lower triangle of `X`."""
    *batch, rows, columns = X.shape
    lower = functions.cat([X.tril(), X.new_zeros(*batch, rows, rows - columns)], -1)
    skew = lower - lower.mH
    if orthogonal_map == "matrix_exp":
        return linalg.matrix_exp(skew)[..., :columns]
    identity = _identity(rows, X)
    return linalg.solve(identity - skew / 2, identity + skew / 2)[..., :columns]


def _reflect(v: Tensor, matrix: Tensor) -> Tensor:
    return matrix - 2 / (v.mT @ v) * v @ (v.mT @ matrix)


def _from_reflectors(X: Tensor) -> Tensor:
    """Each column holds a reflection's vector below the diagonal, and a sign on it."""
    rows, columns = X.shape[-2:]
    Q = _identity(rows, X)[:, :columns]
    vectors = X.tril(-1) + Q
    for column in reversed(range(columns)):
        Q = _reflect(vectors[..., column : column + 1], Q)
    return Q * X.diagonal(0, -2, -1).trunc().unsqueeze(-2)


def _reflectors(Q: Tensor) -> Tensor:
    """Householder's QR decomposition, in the form that `_from_reflectors` takes."""
    packed = Q.clone()
    for k in range(Q.shape[-1]):
        rest = packed[..., k:, k:]
        v = rest[..., :1].clone()
        head = v[..., :1, :]
        head += v.norm(dim=-2, keepdim=True).copysign(head)
        v = v / head
        rest.copy_(_reflect(v, rest))
        rest[..., 1:, :1] = v[..., 1:, :]
    packed.diagonal(0, -2, -1).sign_()
    return packed


def _completed(Q: Tensor) -> Tensor:
    """A square orthogonal matrix whose first columns are those of `Q`, made orthonormal."""
    *batch, rows, columns = Q.shape
    if rows > columns:
        Q = functions.cat([Q, Q.new_empty(*batch, rows, rows - columns).normal_()], -1)
    elif not Q.is_meta and _is_orthogonal(Q):
        return Q.clone()
    q, r = linalg.qr(Q)
    return q * r.diagonal(0, -2, -1).sgn().unsqueeze(-2)


def _is_orthogonal(Q: Tensor) -> bool:
    size = Q.shape[-1]
    return functions.allclose(Q.mH @ Q, _identity(size, Q), atol=10 * size * finfo(Q.dtype).eps)
