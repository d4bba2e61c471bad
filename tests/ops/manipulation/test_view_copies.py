"""The copies of views."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

A = np.arange(12, dtype=np.float32).reshape(3, 4)
CALLS = [
    ("alias_copy", (), A),
    ("as_strided_copy", ((2, 2), (1, 4), 1), A[:2, 1:3].T),
    ("diagonal_copy", (1,), A.diagonal(1)),
    ("expand_copy", ((2, -1, 4),), np.stack([A, A])),
    ("narrow_copy", (1, 1, 2), A[:, 1:3]),
    ("permute_copy", ((1, 0),), A.T),
    ("select_copy", (1, -1), A[:, -1]),
    ("slice_copy", (1, 1, None, 2), A[:, 1::2]),
    ("split_copy", (3, 1), (A[:, :3], A[:, 3:])),
    ("split_with_sizes_copy", ((1, 2),), (A[:1], A[1:])),
    ("squeeze_copy", (), A),
    ("t_copy", (), A.T),
    ("transpose_copy", (0, 1), A.T),
    ("unbind_copy", (1,), tuple(A.T)),
    ("unfold_copy", (1, 2, 2), A.reshape(3, 2, 2)),
    ("unsqueeze_copy", (1,), A[:, None]),
    ("view_copy", ((2, -1),), A.reshape(2, 6)),
]


@pytest.mark.parametrize(("name", "args", "expected"), CALLS, ids=[each[0] for each in CALLS])
def test_each_is_contiguous_and_has_its_own_memory(name, args, expected):
    check_op(name, A, *args, gives=expected)
    source = nt.tensor(A)
    found = getattr(nt, name)(source, *args)
    for part in found if isinstance(found, tuple) else [found]:
        assert part.is_contiguous()
        assert not np.shares_memory(part.numpy(), source.numpy())


def test_other_dtypes():
    pairs = A.reshape(6, 2)
    assert nt.view_copy(nt.tensor(A), nt.int32).tolist() == A.view(np.int32).tolist()
    assert nt.view_copy(nt.tensor(A), dtype=nt.int32).tolist() == A.view(np.int32).tolist()
    check_op("view_as_complex_copy", pairs, gives=pairs.view(np.complex64)[:, 0])
    check_op("view_as_real_copy", pairs.view(np.complex64)[:, 0], gives=pairs)


def test_view_copy_takes_any_strides():
    assert nt.view_copy(nt.tensor(A).T, [-1]).tolist() == A.T.ravel().tolist()
    with pytest.raises(TypeError, match="either a size or a dtype"):
        nt.view_copy(nt.tensor(A))
