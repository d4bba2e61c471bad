"""Random layouts through every kernel, against NumPy. `tests/cuda` runs the same tests.

Operands touch guard pages, and the gaps of a strided output are compared too: so these also prove
that no kernel reads or writes outside its buffers.
"""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ..support import WIDTHS, guarded, random_shape, strided, twin

every_width = pytest.mark.parametrize("dtype", WIDTHS)


def same(actual, expected, *context):
    if actual.shape != expected.shape or not np.array_equal(actual, expected):
        where = [(each.shape, each.strides, each.ctypes.data % 64) for each in context]
        assert_array_equal(actual, expected, strict=True, err_msg=str(where))


def output(on, rng, shape, dtype):
    """A random destination, and a check that it and its surroundings end up as they should."""
    view, base = strided(rng, shape, dtype, unaligned=on.unaligned)
    expected_view, expected_base = twin(view, base)

    def check(expected, *context):
        on.write_back()
        expected_view[...] = expected
        same(base, expected_base, view, *context)

    return on.tensor(view), check


@every_width
def test_copy(on, rng, dtype):
    for _ in on.rounds(120):
        shape = random_shape(rng, on.numel(rng))
        source, _ = strided(rng, shape, dtype, broadcast=True, unaligned=on.unaligned)
        out, check = output(on, rng, shape, dtype)
        out.copy_(on.tensor(source))
        check(source, source)


@pytest.mark.parametrize("dtype", [pytest.param(np.uint8, marks=pytest.mark.portable), *WIDTHS[1:]])
def test_permutation(on, rng, dtype):
    for _ in on.rounds(120):
        shape = random_shape(rng, rng.randint(on.large, 3 * on.large), rng.randint(2, 6))
        source = guarded(rng, shape, dtype).transpose(rng.sample(range(len(shape)), len(shape)))
        out = guarded(rng, source.shape, dtype, on.unaligned)
        on.tensor(out).copy_(on.tensor(source))
        on.write_back()
        same(out, source, out, source)
        same(on.tensor(source).contiguous().cpu().numpy(), source, source)


@every_width
def test_permutation_of_short_dimensions(on, rng, dtype):
    for _ in on.rounds(60):
        inner = [rng.randint(2, rng.choice([5, 20])) for _ in range(rng.randint(2, 3))]
        shape = -(-on.large // int(np.prod(inner))), *inner
        source = guarded(rng, shape, dtype).transpose(
            0, *rng.sample(range(1, len(shape)), len(inner))
        )
        source = source[:, :: rng.choice([1, 1, -1])]
        out = guarded(rng, source.shape, dtype, on.unaligned)
        on.tensor(out).copy_(on.tensor(source))
        on.write_back()
        same(out, source, out, source)


@every_width
@pytest.mark.parametrize("channels", [2, 3, 4, 5])
def test_interleaving(on, rng, dtype, channels):
    for pixels in (1, 17, on.large // 32, on.large // 2 + 1):
        for shape in ((2, pixels, channels), (2, channels, pixels)):
            source = guarded(rng, shape, dtype).transpose(0, 2, 1)
            out = guarded(rng, source.shape, dtype)
            on.tensor(out).copy_(on.tensor(source))
            on.write_back()
            same(out, source, source)


@every_width
def test_mirroring(on, rng, dtype):
    for pixels in (1, 17, on.large // 32, on.large // 2 + 1):
        source = guarded(rng, (2, pixels, 3), dtype)[:, ::-1]
        out = guarded(rng, source.shape, dtype)
        on.tensor(out).copy_(on.tensor(source))
        on.write_back()
        same(out, source, source)
        staged = nt.where(on.tensor(np.ones(out.shape, bool)), on.tensor(source), 0)
        same(staged.cpu().numpy(), source, source)


def test_contiguous_copy_of_every_small_size(on, rng):
    for size in range(min(on.large, 200)):
        source, out = guarded(rng, (size,), np.uint8), guarded(rng, (size,), np.uint8)
        on.tensor(out).copy_(on.tensor(source))
        on.write_back()
        same(out, source)


@every_width
def test_fill(on, rng, dtype):
    for _ in on.rounds(40):
        out, check = output(on, rng, random_shape(rng, on.numel(rng)), dtype)
        out.fill_(77)
        check(77)


@every_width
def test_where(on, rng, dtype):
    for _ in on.rounds(50):
        shape = random_shape(rng, on.numel(rng))
        mask, a, b = (strided(rng, shape, of, True)[0] for of in (np.bool_, dtype, dtype))
        expected = np.where(mask, a, b)
        same(
            nt.where(on.tensor(mask), on.tensor(a), on.tensor(b)).cpu().numpy(),
            expected,
            mask,
            a,
            b,
        )
        same(
            nt.where(on.tensor(mask), 5, on.tensor(b)).cpu().numpy(),
            np.where(mask, dtype(5), b),
            mask,
            b,
        )
        out, check = output(on, rng, expected.shape, dtype)
        nt.where(on.tensor(mask), on.tensor(a), on.tensor(b), out=out)
        check(expected, mask, a, b)


def test_arithmetic_with_casts_on_both_sides(on, rng):
    for _ in on.rounds(150):
        shape = random_shape(rng, on.numel(rng))
        a, b = (strided(rng, shape, rng.choice([np.uint8, np.float32]), True)[0] for _ in "ab")
        same((on.tensor(a) - on.tensor(b)).cpu().numpy(), a - b, a, b)
        out, check = output(on, rng, (a - b).shape, rng.choice([np.float32, np.float64]))
        nt.sub(on.tensor(a), on.tensor(b), out=out)
        check(a - b, a, b)


@pytest.mark.parametrize("dtypes", ["ff", "Bf", "fh", "DD"])
def test_arithmetic_on_mixed_layouts(on, rng, dtypes):
    for turned in ([1], [2], [1, 2]):
        shape = rng.randint(1, 2), rng.randint(5, 70), rng.randint(5, 70)
        out, *inputs = (
            guarded(rng, (shape[0], *shape[:0:-1]), dtype).swapaxes(1, 2)
            if k in turned
            else guarded(rng, shape, dtype)
            for k, dtype in enumerate(np.result_type(*dtypes).char + dtypes)
        )
        nt.sub(*map(on.tensor, inputs), out=on.tensor(out))
        on.write_back()
        same(out, inputs[0] - inputs[1], out, *inputs)


@pytest.mark.parametrize(("shape", "dim"), [((5000,), 0), ((2, 333), 1), ((333, 3), 0)])
def test_scans_of_long_lines(on, rng, shape, dim):
    source = guarded(rng, shape, np.int64)
    source |= 1  # so that a product never wraps to zero
    tensor = on.tensor(source)
    same(tensor.cumprod(dim).cpu().numpy(), source.cumprod(dim))
    same(tensor.cummax(dim).values.cpu().numpy(), np.maximum.accumulate(source, dim))
    expected = source.cumsum(dim)
    same(tensor.cumsum_(dim).cpu().numpy(), expected)


def test_a_product_that_starts_from_zero_stays_there(on):
    assert not on.tensor(np.arange(2000.0)).cumprod(0).any()


def test_arithmetic_in_place(on, rng):
    for _ in on.rounds(80):
        shape = random_shape(rng, on.numel(rng))
        other, _ = strided(rng, shape, np.int32, broadcast=True, unaligned=on.unaligned)
        out, check = output(on, rng, shape, np.int32)
        expected = out.cpu().numpy() * other + 3
        out.mul_(on.tensor(other)).add_(3)
        check(expected, other)


@every_width
def test_cat_and_stack(on, rng, dtype):
    for _ in on.rounds(70):
        count = rng.choice([1, 2, 2, 3, 7, 40])
        shape = random_shape(rng, on.numel(rng) // count + 1)
        stacking = rng.random() < 0.3
        dim = rng.randrange(len(shape) + stacking)
        plain = rng.random() < 0.7
        arrays = []
        for _ in range(count):
            sizes = list(shape)
            if not stacking:
                sizes[dim] = rng.choice([sizes[dim], rng.randint(0, 2 * sizes[dim])])
            arrays.append(guarded(rng, sizes, dtype) if plain else strided(rng, sizes, dtype)[0])
        join, expected = (nt.stack, np.stack) if stacking else (nt.cat, np.concatenate)
        expected = expected(arrays, dim)
        tensors = list(map(on.tensor, arrays))
        same(join(tensors, dim).cpu().numpy(), expected, *arrays)
        out = guarded(rng, expected.shape, dtype)
        join(tensors, dim, out=on.tensor(out))
        on.write_back()
        same(out, expected, *arrays)
        if expected.size:
            out, check = output(on, rng, expected.shape, dtype)
            join(tensors, dim, out=out)
            check(expected, *arrays)


@every_width
def test_gather_and_index_select(on, rng, dtype):
    for _ in on.rounds(50):
        shape = random_shape(rng, on.numel(rng))
        source, _ = strided(rng, shape, dtype)
        dim = rng.randrange(len(shape))
        length = rng.randint(1, 2 * shape[dim])
        index_dtype = rng.choice([np.int64, np.int32])

        index, _ = strided(rng, (*shape[:dim], length, *shape[dim + 1 :]), index_dtype)
        index %= shape[dim]
        expected = np.take_along_axis(source, index, dim)
        same(on.tensor(source).gather(dim, on.tensor(index)).cpu().numpy(), expected, source, index)

        index, _ = strided(rng, (length,), index_dtype)
        index %= shape[dim]
        expected = np.take(source, index, dim)
        same(
            on.tensor(source).index_select(dim, on.tensor(index)).cpu().numpy(),
            expected,
            source,
            index,
        )
        out, check = output(on, rng, expected.shape, dtype)
        nt.index_select(on.tensor(source), dim, on.tensor(index), out=out)
        check(expected, source, index)


@pytest.mark.parametrize("bad", [-1, 1000, 2**62, -(2**63)])
def test_one_bad_index_among_many_is_never_followed(on, rng, bad):
    source, index = guarded(rng, (1000, 4), np.int32), np.zeros(4 * on.large, np.int64)
    index[rng.randrange(len(index))] = bad
    with pytest.raises(IndexError, match=f"index {bad} is out of bounds"):
        on.tensor(source).index_select(0, on.tensor(index))
    with pytest.raises(RuntimeError, match=f"index {bad} is out of bounds"):
        on.tensor(source).gather(0, on.tensor(index).view(-1, 4))


def test_overlapping_writes_read_the_source_first(on, rng):
    for _ in on.rounds(150):
        side = rng.choice([4, 9, int(on.large**0.5)])
        array = guarded(rng, (2 * side, 2 * side), np.int32)
        expected = array.copy()
        keys = [tuple(slice(at, at + side) for at in rng.choices(range(3), k=2)) for _ in "ab"]
        x = on.tensor(array)
        source, expected_source = x[keys[1]], expected[keys[1]]
        if rng.random() < 0.5:
            source, expected_source = source.t(), expected_source.T
        if rng.random() < 0.5:
            x[keys[0]] = source
            expected[keys[0]] = expected_source.copy()
        else:
            x[keys[0]].add_(source)
            expected[keys[0]] += expected_source.copy()
        on.write_back()
        same(array, expected)


def test_more_dimensions_than_a_kernel_takes_at_once(on, rng):
    for _ in on.rounds(10):
        source = guarded(rng, (2,) * 8, np.int32).transpose(rng.sample(range(8), 8))[..., ::-1]
        same(on.tensor(source).contiguous().cpu().numpy(), source, source)
        same((on.tensor(source) * 2).cpu().numpy(), source * 2, source)


@pytest.mark.portable
def test_where_lists_true_elements(on, rng):
    for _ in on.rounds(20):
        mask, _ = strided(rng, random_shape(rng, on.numel(rng)), np.bool_)
        for found, expected in zip(nt.where(on.tensor(mask)), np.nonzero(mask), strict=True):
            same(found.cpu().numpy(), expected, mask)
