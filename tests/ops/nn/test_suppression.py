"""Non-maximum suppression. Its operands touch guard pages."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._ops.nn.suppression import nms

from ...support import strided


def overlap(a, b):
    zero = type(a[0])(0)
    both = max(zero, min(a[2], b[2]) - max(a[0], b[0])) * max(
        zero, min(a[3], b[3]) - max(a[1], b[1])
    )
    return float(both / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - both))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_against_a_plain_loop(rng, dtype):
    for count in (0, 1, 2, 9, 70, 150, 300):
        (boxes, _), (scores, _) = (
            strided(rng, shape, dtype, unaligned=True) for shape in ((count + 1, 4), (count + 1,))
        )
        boxes, scores, threshold = boxes[1:], scores[1:], rng.choice([0, 0.1, 0.3, 0.5])
        boxes[:, :2] %= 60
        boxes[:, 2:] = boxes[:, :2] + boxes[:, 2:] % 20 - 1  # some are empty or inside out
        scores %= 40
        if count > 2:
            boxes[0, 1], boxes[1, 2] = np.nan, np.inf
        kept = []
        with np.errstate(all="ignore"):
            for index in sorted(range(count), key=lambda index: -scores[index]):
                if not any(overlap(boxes[each], boxes[index]) > threshold for each in kept):
                    kept.append(index)
        found = nms(nt.from_numpy(boxes), nt.from_numpy(scores), threshold)
        assert (found.dtype, found.tolist()) == (nt.int64, kept)


def test_the_threshold_is_a_double_and_nan_scores_best():
    boxes = nt.tensor([[0.0, 0, 10, 1], [0, 0, 1, 1]])
    assert nms(boxes, nt.ones(2), 0.1).tolist() == [0]  # float32's tenth is above float64's
    assert nms(boxes.double(), nt.ones(2).double(), 0.1).tolist() == [0, 1]
    assert nms(boxes, nt.tensor([1, nt.nan]), 0.5).tolist() == [1, 0]


def test_bad_input():
    boxes, scores = nt.ones(2, 4), nt.ones(2)
    for pair in ((boxes[0], scores), (boxes[:, :3], scores), (boxes, boxes), (boxes, scores[:1])):
        with pytest.raises(RuntimeError, match="boxes should be"):
            nms(*pair, 0.5)
    with pytest.raises(RuntimeError, match="one dtype"):
        nms(boxes, scores.double(), 0.5)
    with pytest.raises(NotImplementedError, match="int64"):
        nms(boxes.long(), scores.long(), 0.5)
