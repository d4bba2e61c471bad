"""Non-maximum suppression, as torchvision's operator does it."""

from array import array
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.layout import row_major
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.copying import in_rows
from ..._dispatch.host import number, quietly, values
from ..._dispatch.producing import empty
from ..._dispatch.runner import run_flat
from ..._primitives.errors import UnsupportedDtype
from ..._primitives.sort import NonMaximumSuppression
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, check_tensor, host_array, view_of


def nms(dets: Tensor, scores: Tensor, iou_threshold: float) -> Tensor:
    """The indices of the boxes (x1, y1, x2, y2) that no better one that is kept overlaps by more
    than the threshold, best first."""
    check_tensor(dets, "nms", "dets")
    check_tensor(scores, "nms", "scores")
    same_device("nms", (dets._type, scores._type))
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
    count = order._layout.numel
    if not count:
        return order
    kept = empty(row_major((count,)), order._type)
    found = array("q", [0])
    run_flat(NonMaximumSuppression(threshold), kept, in_rows(dets), order, count, found)
    return view_of(kept, row_major((found[0],)))


@decomposes(NonMaximumSuppression, host_only=True)
def _suppress_by_numpy(
    nms: NonMaximumSuppression, kept: Tensor, boxes: Tensor, order: Tensor, length: int, found: Any
) -> None:
    lows, highs = np.split(values(boxes), 2, axis=1)

    def overlaps(best: int, others: Any) -> Any:
        sides = np.minimum(highs[best], highs[others]) - np.maximum(lows[best], lows[others])
        shared = sides.clip(0).prod(1)
        union = (highs[best] - lows[best]).prod() + (highs[others] - lows[others]).prod(1) - shared
        return (shared / union).astype(np.float64) > nms.threshold

    survivors = []
    waiting = values(order)
    while len(waiting):
        best, others = waiting[0], waiting[1:]
        survivors.append(best)
        waiting = others[~quietly().run(overlaps, best, others)]
    host_array(kept)[: len(survivors)] = survivors
    found[0] = len(survivors)
