"""Ops whose plain form would explode in cost, and what they must still get right."""

import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._ops import einsum, scattering


def calls(function):
    """How many calls, to Python or to C, a function's second run makes."""
    function()
    events = []
    sys.setprofile(lambda frame, event, argument: events.append(event))
    try:
        function()
    finally:
        sys.setprofile(None)
    return sum(event.endswith("call") for event in events)


@pytest.mark.parametrize(
    "work",
    [
        lambda x: nt.searchsorted(x, x),
        lambda x: nt.multinomial(x, 3, True),
        lambda x: nt.multinomial(x, 2),
        lambda x: x.unique(dim=0),
        lambda x: x.unique(dim=1),
        lambda x: nt.tensor([[x.numpy()] * 2] * 2),
        lambda x: nt.tensor([x.numpy()] * 2, dtype=nt.int16),
    ],
)
def test_no_call_is_made_for_each_row(work):
    x = nt.rand(10_000, 4) + 1
    assert calls(lambda: work(x)) < 2000


def test_unique_slices_take_memory_in_proportion():
    x = nt.rand(2, 100_000)
    x.unique(dim=0)
    tracemalloc.start()
    x.unique(dim=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * x.nbytes


def test_a_few_16_bit_rows_are_added_without_widening_the_rest(monkeypatch):
    sizes, cast = [], scattering.cast
    monkeypatch.setattr(scattering, "cast", lambda x, to: sizes.append(x.numel()) or cast(x, to))
    x = nt.zeros(1000, 8).half().index_add_(0, nt.tensor([5, 9, 5]), nt.ones(3, 8).half())
    assert (max(sizes), x.sum().item(), x[5, 0].item()) == (24, 24, 2)


@pytest.mark.parametrize(
    "equation", ["ia,jb,ab->ij", "ab,cd,ef,bc,de->af", "ia,ib,ab,i->", "...a,b,ab,,c->...c"]
)
def test_einsum_contracts_in_a_good_order(monkeypatch, equation):
    sizes, contracted = [], einsum._contracted

    def noted(*arguments):
        sizes.append((result := contracted(*arguments)).numel())
        return result

    monkeypatch.setattr(einsum, "_contracted", noted)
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


@pytest.mark.parametrize("dtype", [None, nt.bool, nt.uint8, nt.int64, nt.bfloat16, nt.cfloat])
@pytest.mark.parametrize("kinds", ["ff", "ee", "?B", "qf", ("i4", ">f8"), "FF"], ids=str)
@pytest.mark.parametrize("scale", [1, -1, 1000, np.nan])
def test_a_list_of_arrays_is_the_list_of_their_numbers(kinds, dtype, scale):
    def outcome(data):
        try:
            return repr(nt.tensor(data, dtype=dtype))
        except (TypeError, ValueError, RuntimeError) as error:
            return type(error)

    with np.errstate(all="ignore"):
        arrays = [(np.arange(6).reshape(3, 2).T * 1.5 * scale).astype(kind) for kind in kinds]
    assert outcome([arrays]) == outcome([[[list(row) for row in each] for each in arrays]])


def test_arrays_of_different_shapes_are_ragged():
    with pytest.raises(ValueError, match="length 3 at dim 2"):
        nt.tensor([np.ones((2, 3)), np.ones((2, 4))])


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float64])
@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_in_rows(dtype, side):
    numbers = np.random.default_rng(0)
    for count, length, sought in (3, 0, 2), (3, 2, 0), (5, 1, 4), (2, 77, 9001), (3001, 6, 7):
        rows, values = (numbers.integers(0, 9, (count, n)).astype(dtype) for n in (length, sought))
        if rows.dtype.kind == "f":
            rows[rows == 3], values[values == 4] = np.nan, np.nan
        rows = np.sort(rows.astype(float)).astype(dtype)
        expected = [row.searchsorted(each, side) for row, each in zip(rows, values)]
        assert_array_equal(nt.searchsorted(nt.tensor(rows), nt.tensor(values), side=side), expected)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.int64, np.float32, np.float64])
def test_unique_slices(dtype):
    numbers = np.random.default_rng(0)
    for shape, dim in (
        ((200,), 0),
        ((200, 3), 0),
        ((2, 200, 2), 1),
        ((2, 1), 1),
        ((9, 70), 0),
        ((0, 3), 0),
    ):
        array = numbers.choice([-300, -1, 0, 2, 257], shape).astype(dtype)
        if array.dtype.kind == "f":
            array *= numbers.choice([-1, 1] * 9 + [np.nan, -np.nan], shape)
        expected = np.unique(array, False, True, True, dim, equal_nan=False)
        found = nt.tensor(array).unique(True, True, True, dim)
        assert_array_equal(found[0], expected[0], strict=True)
        assert_array_equal(found[0].index_select(dim, found[1]), array)
        assert_array_equal(found[2], expected[2])


def test_unique_rows_that_differ_only_at_their_end():
    x = nt.zeros(4, 500)
    x[:, -1] = nt.tensor([2, -1, 2, 0])
    assert x.unique(dim=0)[:, -1].tolist() == [-1, 0, 2]


@pytest.mark.parametrize("dtype", [nt.float16, nt.bfloat16], ids=str)
def test_multinomial_draws_16_bit_weights_as_float32(dtype):
    for arguments in (10_000, True), (1,), (100,):
        draws = [
            nt.multinomial(nt.ones(50_000, dtype=of), *arguments, generator=nt.manual_seed(0))
            for of in (dtype, nt.float32)
        ]
        assert nt.equal(*draws)
    weights = nt.zeros(50_000, dtype=dtype)
    weights[5] = 1
    assert nt.multinomial(weights, 1, generator=nt.manual_seed(20)).tolist() == [5]


@pytest.mark.parametrize("weight", [1e-45, 1, 3e38])
@pytest.mark.parametrize("arguments", [(1,), (2,), (3, True)])
def test_multinomial_is_fair_at_any_scale_and_never_draws_a_weight_of_0(weight, arguments):
    weights = nt.tensor([0.0, weight, 0, weight, 0]).expand(2000, -1)
    draws = nt.multinomial(weights, *arguments, generator=nt.manual_seed(0))[:, 0]
    assert draws.unique().tolist() == [1, 3]
    assert 900 < (draws == 1).sum() < 1100
    with pytest.raises(RuntimeError, match="needs 3 weights above zero, got 2"):
        nt.multinomial(weights, 3)


def test_a_ufunc_of_two_results_makes_those_that_are_not_given():
    x, whole = nt.tensor([1.5, -2.25]), nt.empty(2)
    fraction, same = np.modf(x, out=(None, whole))
    assert same is whole
    assert isinstance(fraction, nt.Tensor)
    assert (fraction.tolist(), whole.tolist()) == ([0.5, -0.25], [1, -2])
