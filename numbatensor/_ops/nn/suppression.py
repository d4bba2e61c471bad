"""Non-maximum suppression, as torchvision's operator does it."""

from ..._core import dtypes
from ..._core.tensor_types import same_dtype
from ..._dispatch.host import number, require_host, unsuppressed
from ..._primitives.errors import UnsupportedDtype
from ..._tensor.tensor import Tensor, check_tensor


def nms(dets: Tensor, scores: Tensor, iou_threshold: float) -> Tensor:
    """The indices of the boxes (x1, y1, x2, y2) that no better one that is kept overlaps by more
    than the threshold, best first."""
    require_host("nms", check_tensor(dets, "nms", "dets"), check_tensor(scores, "nms", "scores"))
    threshold = float(number(iou_threshold, "nms").real)
    if scores.ndim != 1 or dets.shape != (len(scores), 4):
        raise RuntimeError(
            "nms(): boxes should be a 2d tensor with 4 elements in dimension 1, and scores a 1d "
            f"tensor with one for each box; got {list(dets.shape)} and {list(scores.shape)}"
        )
    if dets.dtype not in (dtypes.float32, dtypes.float64):
        raise UnsupportedDtype(f"nms() is not implemented for {dets.dtype}; call .float()")
    same_dtype("nms", dets._type, scores._type)
    order = scores.argsort(descending=True, stable=True)
    return unsuppressed(dets, order, threshold) if len(order) else order
