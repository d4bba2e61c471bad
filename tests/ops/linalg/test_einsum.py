"""`einsum`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt
from numbatensor._ops.linalg import einsum

from ...forms import check_op


@pytest.mark.parametrize("equation", ["ij,jk->ik", "ij,ij", "ii,jk->kj", "...i,ji->j..."])
def test_einsum(equation):
    a, b = np.arange(18, dtype=np.float32).reshape(2, 3, 3)
    check_op("einsum", equation, a, b, gives=np.einsum(equation, a, b))


@pytest.mark.parametrize(
    "equation", ["ia,jb,ab->ij", "ab,cd,ef,bc,de->af", "ia,ib,ab,i->", "...a,b,ab,,c->...c"]
)
def test_einsum_contracts_in_a_good_order(monkeypatch, equation):
    sizes, contracted = [], einsum._contract

    def noted(*arguments):
        sizes.append((result := contracted(*arguments)).numel())
        return result

    monkeypatch.setattr(einsum, "_contract", noted)
    terms, numbers = (
        equation.replace("...", "z").split("->")[0].split(","),
        np.random.default_rng(0),
    )
    arrays = [numbers.random((6,) * len(term)) for term in terms]
    assert_allclose(nt.einsum(equation, *map(nt.tensor, arrays)), np.einsum(equation, *arrays))
    assert max(sizes) <= 36


def test_einsum_keeps_no_partial_sum_in_16_bits():
    many, small = nt.ones(1 << 17).half(), nt.full((1,), 2.0**-10).half()
    assert nt.einsum("i,j->j", many, small).tolist() == [128]
    assert nt.einsum("i,i,j->j", many, many, small).tolist() == [128]
