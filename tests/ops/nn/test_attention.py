"""Scaled dot-product attention."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._ops.nn import attention
from numbatensor.nn.attention import SDPBackend, bias
from numbatensor.nn.functional import scaled_dot_product_attention as attend

from ...forms import assert_gives, check_op

PATH = "nn.functional.scaled_dot_product_attention"
NUMBERS = np.random.default_rng(0)
Q, K, V = (NUMBERS.standard_normal((2, 2, *x), np.float32) for x in [(3, 4), (5, 4), (5, 6)])
SEEN = np.array([[1, 0, 1, 1, 0], [0, 0, 0, 0, 0], [0, 1, 1, 1, 1]], bool)
q, k, v = map(nt.from_numpy, (Q, K, V))


def expected(query=Q, key=K, value=V, seen=True, added=0, scale=0.5):
    shares = np.exp(query @ key.swapaxes(-1, -2) * scale + added) * seen
    return np.float32(shares / np.maximum(shares.sum(-1, keepdims=True), 1e-30) @ value)


def test_masks_and_scales():
    check_op(PATH, Q, K, V, gives=expected())
    check_op(PATH, Q, K, V, scale=-1, gives=expected(scale=-1))
    check_op(PATH, Q, K, V, is_causal=True, gives=expected(seen=np.tri(3, 5)))
    check_op(PATH, Q, K, V, V[:, :1, :1, :5], gives=expected(added=V[:, :1, :1, :5]))
    check_op(PATH, Q, K, K, SEEN, 0, True, gives=expected(value=K, seen=SEEN * np.tri(3, 5)))


def test_a_query_that_sees_no_key_gives_zeros():
    for mask in SEEN, np.where(SEEN, 0, -np.inf).astype(np.float32):
        with nt.strict_dtypes():
            assert_gives(attend(q, k, v, nt.from_numpy(mask)), expected(seen=SEEN))
    none = attend(q, k[:, :, :0], v[:, :, :0], nt.ones(3, 0, dtype=nt.bool))
    assert_gives(none, np.zeros((2, 2, 3, 6), np.float32))


def test_batches_broadcast_and_heads_are_shared():
    assert_gives(attend(q[0, 0], k[0, 0], v[0, 0]), expected()[0, 0])
    assert_gives(attend(q[:, None], k, v[:1]), expected(Q[:, None], K, V[:1]))
    four = Q.reshape(1, 4, 3, 4)
    gives = expected(four, K.repeat(2, 1), V[:, :1])
    check_op(PATH, four, K, V[:, :1], enable_gqa=True, gives=gives)


def test_queries_in_blocks(monkeypatch):
    monkeypatch.setattr(attention, "_MAX_STORED_SCORES", 1)
    monkeypatch.setattr(attention, "_MIN_BLOCK_QUERIES", 2)
    query = q[None]  # no kernel takes five dimensions
    assert_gives(attend(query, k, v, is_causal=True)[0], expected(seen=np.tri(3, 5)))
    for seen in SEEN, SEEN[:1], SEEN[0]:
        assert_gives(attend(query, k, v, nt.from_numpy(seen))[0], expected(seen=seen))


def test_dropout_drops_weights():
    nt.manual_seed(0)
    kept = nt.nn.functional.dropout(nt.ones(2, 2, 3, 5), 0.5).numpy()
    weights = expected(value=np.eye(5))
    check_op(PATH, Q, K, V, dropout_p=0.5, gives=(weights * kept) @ V)


def test_dropout_in_blocks_draws_the_same(monkeypatch):
    def dropped(**how):
        nt.manual_seed(0)
        return attend(q.repeat(1, 2, 1, 1), k, v[:1], dropout_p=0.5, enable_gqa=True, **how)

    ways = {"is_causal": True}, {"attn_mask": nt.from_numpy(SEEN)}
    wholes = [dropped(**how).numpy() for how in ways]
    monkeypatch.setattr(attention, "_MAX_STORED_SCORES", 1)
    monkeypatch.setattr(attention, "_MIN_BLOCK_QUERIES", 2)
    for how, whole in zip(ways, wholes):
        assert_gives(dropped(**how), whole)


def test_narrow_floats_are_rounded_once():
    narrow = [each.bfloat16() for each in (q, k, v)]
    assert attend(*narrow).equal(attend(*[each.float() for each in narrow]).bfloat16())


def test_the_heads_stay_where_the_query_has_them():
    query = q.transpose(1, 2).contiguous().transpose(1, 2)
    assert attend(query, k, k).stride() == query.stride()
    assert attend(query, k, v).is_contiguous()
    assert attend(query.to("meta"), k.to("meta"), k.to("meta")).stride() == query.stride()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: attend(q, v, v), "expected a query of"),
        (lambda: attend(q, k, q), "expected a query of"),
        (lambda: attend(q, k, v.double()), "float64"),
        (lambda: attend(q.long(), k.long(), v.long()), "not implemented"),
        (lambda: attend(q, k, v, nt.ones(3, 5).long()), "must be bool"),
        (lambda: attend(q, k, v, nt.ones(5, 3)), "does not broadcast"),
        (lambda: attend(q, k, v, nt.ones(3, 5), is_causal=True), "cannot be set"),
        (lambda: attend(q[:, :1], k, v, enable_gqa=True), "must divide"),
        (lambda: attend(q, k, v, dropout_p=2), "between 0 and 1"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RuntimeError, match=message):
        call()


def test_causal_biases():
    assert_gives(attend(q, k, v, bias.causal_upper_left(3, 5)), expected(seen=np.tri(3, 5)))
    found = attend(q, k, v, attn_mask=bias.causal_lower_right(3, 5), scale=1)
    assert_gives(found, expected(seen=np.tri(3, 5, 2), scale=1))
    corner = bias.CausalBias(bias.CausalVariant(2), 1, 2)
    assert repr(corner) == "tensor([[True, True]])"
    with pytest.raises(ValueError, match="not both"):
        attend(q, k, v, corner, is_causal=True)


def test_the_choice_of_a_kernel_changes_no_result():
    assert SDPBackend(0) is SDPBackend.MATH
    sdpa_kernel = nt.nn.attention.sdpa_kernel
    with sdpa_kernel([SDPBackend.CUDNN_ATTENTION]):
        assert_gives(attend(q, k, v), expected())
    with pytest.raises(AssertionError, match="expected an SDPBackend"), sdpa_kernel("math"):
        pass
