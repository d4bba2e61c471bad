"""`torch.sparse`, for tensors of the layout `sparse_coo`."""

from . import _missing
from ._core.dtypes import dtype as _DType
from ._ops.arguments import Dims as _Dims
from ._ops.sparse.coo import SparseTensor as _SparseTensor
from ._tensor.tensor import Tensor as _Tensor

__all__ = ["sum"]


def sum(input: _Tensor, dim: _Dims = None, dtype: _DType | None = None) -> _Tensor:
    """The sum of a sparse tensor over some dimensions. It is dense if no sparse one is left."""
    if not isinstance(input, _SparseTensor):
        raise NotImplementedError("sparse.sum(): expected a sparse tensor; use torch.sum")
    return input._sum(dim, False, dtype)


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
