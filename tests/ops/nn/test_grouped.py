"""`grouped_mm`."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor.nn.functional import grouped_mm

from ...forms import check_op

PATH = "nn.functional.grouped_mm"
A = np.arange(60, dtype=np.float32).reshape(3, 4, 5) % 7
B = np.arange(90, dtype=np.float32).reshape(3, 5, 6) % 11
ENDS = np.int32([1, 1, 3])
a, b, ends = map(nt.from_numpy, (A, B, ENDS))


def test_each_form():
    """The second group is empty, and the last rows, columns or terms belong to none."""
    check_op(PATH, A, B, gives=A @ B)
    rows = np.vstack([A[0, :1] @ B[0], A[0, 1:3] @ B[2], 0 * B[0, :1]])
    check_op(PATH, A[0], B, offs=ENDS, gives=rows)
    check_op(PATH, A[0], B, offs=ENDS, bias=B[1, 0], gives=rows + B[1, 0])
    columns = np.hstack([A[0] @ B[0, :, :1], A[2] @ B[0, :, 1:3], 0 * A[0, :, :3]])
    check_op(PATH, A, B[0], offs=ENDS, gives=columns)
    terms = [A[0, :, i:j] @ B[0, i:j] for i, j in [(0, 1), (1, 1), (1, 3)]]
    check_op(PATH, A[0], B[0], offs=ENDS, gives=np.stack(terms))


def test_narrow_floats_can_give_their_float32_sums():
    found = grouped_mm((a * 9).bfloat16(), b.bfloat16(), out_dtype=nt.float32)
    assert found.equal(a * 9 @ b)
    assert grouped_mm(a[0].bfloat16(), b.bfloat16(), offs=ends).dtype is nt.bfloat16


def test_the_shape_needs_no_values():
    assert grouped_mm(a[0].to("meta"), b.to("meta"), offs=ends.to("meta")).shape == (4, 6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grouped_mm(a, a), "expected 2-D or 3-D"),
        (lambda: grouped_mm(a[0], b), "give offs"),
        (lambda: grouped_mm(a, b, offs=ends), "give offs"),
        (lambda: grouped_mm(a[0], b, offs=ends.long()), "int32"),
        (lambda: grouped_mm(a[0], b, offs=ends[:2]), "groups differ"),
        (lambda: grouped_mm(a[0], b, offs=nt.tensor([2, 1, 3]).int()), "must be sorted"),
        (lambda: grouped_mm(a[0], b, offs=nt.tensor([1, 2, 5]).int()), "in 0..4"),
        (lambda: grouped_mm(a[0], b, offs=ends, bias=nt.ones(4, 6)), "expand"),
        (lambda: grouped_mm(a, b, out_dtype=nt.int32), "out_dtype"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RuntimeError, match=message):
        call()
