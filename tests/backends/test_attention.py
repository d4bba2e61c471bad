"""The attention kernels, against the definition in float64. Operands touch guard pages."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numbatensor as nt
from numbatensor._dispatch.runner import has_kernel
from numbatensor._primitives.attention import Attention
from numbatensor.nn.functional import scaled_dot_product_attention as attend

from ..support import guarded, strided

FLOATS = [nt.float32, nt.bfloat16, nt.float16, nt.float64]


def defined(query, key, value, mask=None, is_causal=False):
    q, k, v = (each.double().numpy() for each in (query, key, value))
    k, v = (each.repeat(q.shape[-3] // each.shape[-3], -3) for each in (k, v))
    bias = np.zeros((q.shape[-2], k.shape[-2]))
    with np.errstate(invalid="ignore"):
        if mask is not None:
            is_bool = mask.dtype is nt.bool
            bias = bias + (np.where(mask.numpy(), 0, -np.inf) if is_bool else mask.double().numpy())
        if is_causal:
            bias = bias + np.triu(np.full(bias.shape[-2:], -np.inf), 1)
        scores = np.einsum("...le,...se->...ls", q, k) / np.sqrt(q.shape[-1]) + bias
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        result = np.einsum("...ls,...sv->...lv", weights / weights.sum(-1, keepdims=True), v)
    return np.where((bias == -np.inf).all(-1, keepdims=True), 0, result)


def check(query, key, value, mask=None, is_causal=False):
    found = attend(query, key, value, mask, is_causal=is_causal, enable_gqa=True)
    tolerance = max(nt.finfo(query.dtype).eps, 1e-13 if query.dtype is nt.float64 else 1e-5)
    expected = defined(query, key, value, mask, is_causal)
    assert_allclose(found.double().numpy(), expected, rtol=tolerance, atol=tolerance)


def placed(rng, tensor):
    """A copy between guard pages, unaligned: with its heads side by side, or with any strides."""
    words = f"i{tensor.itemsize}"
    if rng.random() < 0.25:
        array, _ = strided(rng, tuple(tensor.shape), words, unaligned=True)
    elif rng.random() < 0.5 and tensor.ndim == 4:
        array = guarded(rng, tuple(tensor.transpose(1, 2).shape), words, True).swapaxes(1, 2)
    else:
        array = guarded(rng, tuple(tensor.shape), words, True)
    return nt.from_numpy(array).view(tensor.dtype).copy_(tensor)


def masks(rng, batch, heads, queries, keys, dtype):
    key, query = nt.arange(keys), nt.arange(queries)[:, None]
    ends = nt.randint(keys + 1, (2, batch, 1, 1, 1))
    padding = key < ends[0]
    lowest = nt.finfo(dtype).min
    seen = rng.choice([
        padding,
        padding.expand(-1, -1, queries, -1),
        (key >= ends[1]) & (key <= query + keys - queries),
        abs(key - query) < 20,
        query % 3 > 0,
        nt.rand(batch, heads, queries, keys) < 0.7,
    ])  # fmt: skip
    yield seen
    yield nt.zeros(seen.shape, dtype=dtype).masked_fill(~seen, rng.choice([-np.inf, lowest]))
    yield nt.randn(heads, rng.choice([1, queries]), keys, dtype=rng.choice([dtype, dtype._opmath]))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    "lengths", [(1, 1, 2, 3, 4), (9, 17, 40, 64, 70, 197)], ids=["few", "many"]
)
def test_any_sizes_strides_and_masks(rng, dtype, lengths):
    nt.manual_seed(rng.getrandbits(32))
    for _ in range(8):
        nt.set_num_threads(rng.choice([1, 2, 3]))
        batch, groups, members = rng.choice([1, 2]), rng.choice([1, 3]), rng.choice([1, 1, 2, 3])
        queries, heads = rng.choice(lengths), groups * members
        keys = rng.choice([1, 5, 16, 97, 200, 777 if queries < 9 else 65])
        key_size, value_size = rng.choice(
            [(3, 1), (16, 17), (40, 40), (72, 24), (32, 80), (64, 64)]
        )
        shapes = (heads, queries, key_size), (groups, keys, key_size), (groups, keys, value_size)
        operands = [placed(rng, nt.randn(batch, *shape).to(dtype)) for shape in shapes]
        check(*operands)
        check(*operands, is_causal=True)
        for mask in masks(rng, batch, heads, queries, keys, dtype):
            if mask.dtype is nt.float16 and mask.min() == nt.finfo(dtype).min:
                mask = mask.float() * 1e30  # or float32's sum would keep only some of a score
            check(*operands, placed(rng, mask))


@pytest.mark.parametrize(("queries", "size"), [(2, 256), (70, 256), (70, 512), (20, 2000)])
def test_large_heads(queries, size):
    check(*[nt.randn(1, 1, length, size) for length in (queries, 100, 100)])


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_many_heads_share_a_long_cache(rng, threads):
    nt.set_num_threads(threads)
    operands = [placed(rng, nt.randn(1, *x, 24)) for x in [(7, 3), (1, 1001), (1, 1001)]]
    check(*operands)
    check(*operands, nt.arange(1001) > nt.tensor([[0], [700], [1001]]))


@pytest.mark.parametrize("is_causal", [False, True])
def test_a_group_in_several_units(is_causal):
    nt.set_num_threads(1)
    check(nt.randn(1, 5, 211, 64), *nt.randn(2, 1, 1, 150, 64), is_causal=is_causal)


def test_a_mask_and_causality_together():
    query, key, value = nt.randn(3, 2, 2, 150, 16)
    check(query, key, value, nt.arange(150) > 100, is_causal=True)
    check(query, key, value, nt.randn(150, 150), is_causal=True)


@pytest.mark.parametrize("queries", [1, 130])
@pytest.mark.parametrize("special", [np.nan, np.inf, -np.inf])
def test_nan_and_infinities_even_in_hidden_keys(queries, special):
    nt.set_num_threads(2)
    padding = (nt.arange(600) < nt.tensor([[0], [100]])).view(2, 1, 1, 600)
    for spoiled, row in (0, 0), (1, 0), (1, 599), (2, 0), (2, 599):
        operands = [nt.randn(2, 1, length, 17) for length in (queries, 600, 600)]
        operands[spoiled][:, 0, row, 16] = special
        check(*operands, padding)
        check(*[each[:1] for each in operands])
        check(*operands, is_causal=True)
    bias = nt.zeros(600).index_fill(0, nt.tensor(300), special)
    check(*[nt.randn(1, 1, length, 17) for length in (queries, 600, 600)], bias)


@pytest.mark.parametrize("queries", [1, 20])
def test_scores_far_apart_do_not_overflow(queries):
    key = nt.linspace(-300, 300, 600).view(1, 1, 600, 1).expand(1, 1, 600, 16).contiguous().round()
    for sign in 1, -1:
        check(nt.full((1, 1, queries, 16), 4.0 * sign), key, nt.randn(1, 1, 600, 16))


def test_what_the_kernels_take_and_what_they_leave():
    def takes(*shapes, mask=None, dtype=nt.float32):
        operands = [nt.randn(shape, dtype=dtype) for shape in shapes]
        check(*operands, mask)
        return has_kernel(Attention(None, False, True), *operands, mask)

    assert takes((6, 9, 8), (2, 5, 8), (1, 5, 3))
    assert takes((2, 6, 1, 16), (1, 2, 5, 16), (2, 2, 5, 16), mask=nt.tensor(1.0))
    assert not takes((6, 9, 8), (2, 5, 8), (3, 5, 8))
    assert not takes((2, 2, 1, 9, 8), (2, 1, 1, 5, 8), (1, 2, 1, 5, 8))
    assert not takes((1, 9, 8), (1, 5, 8), (1, 5, 8), mask=nt.randn(5), dtype=nt.float64)
