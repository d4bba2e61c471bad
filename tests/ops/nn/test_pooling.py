"""Pooling."""

import itertools
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._dispatch.planning import prefer_decompositions

from ...forms import check_op
from ...support import strided

F = nt.nn.functional


@pytest.fixture
def by_kernels():
    """For a claim about memory, which the decomposition does not make."""
    preferred = prefer_decompositions(False)
    yield
    prefer_decompositions(preferred)


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_each_pool(dims):
    ones, size = (None,) * dims, (1,) * (dims - 1)

    def check(name, how, *expected, **keywords):
        signal, results = np.float32([3, 1, 5, 9, 4])[ones], [np.array(x)[ones] for x in expected]
        gives = tuple(x.tolist() for x in results) if keywords else results[0].tolist()
        check_op(f"nn.functional.{name}_pool{dims}d", signal, (*size, how), gives=gives, **keywords)

    check("avg", 2, [2, 7])
    check("max", 2, [3, 9])
    check("max", 2, [3, 9, 4], [0, 3, 4], ceil_mode=True, return_indices=True)
    check("adaptive_avg", 2, [3, 6])
    check("adaptive_max", 2, [5, 9])
    check("adaptive_max", 2, [5, 9], [2, 3], return_indices=True)


def test_padding_is_never_the_maximum_and_need_not_count(on):
    image = on.tensor(-np.float32([[[1, 2, 3], [4, 5, 6]]]))
    assert_array_equal(F.max_pool2d(image, 2, 2, 1).cpu(), [[[-1, -2], [-4, -5]]])
    _, places = F.max_pool2d(image * nt.inf, 2, 2, 1, return_indices=True)
    assert_array_equal(places.cpu(), [[[0, 1], [3, 4]]])
    means = F.avg_pool2d(image, 2, 2, 1, count_include_pad=False)
    assert_allclose(means.cpu(), [[[-1, -2.5], [-4, -5.5]]])
    assert_allclose(F.adaptive_avg_pool2d(image, (1, 2)).cpu(), [[[-3, -4]]])


def test_the_mean_of_equal_bytes_is_exact():
    assert F.avg_pool2d(nt.full((1, 30, 90), 255.0), 7, 1).eq(255).all()


@pytest.mark.parametrize(("dtype", "lowest"), [(np.float32, -np.inf), (np.int8, -128)])
def test_a_window_that_misses_the_input_gives_the_lowest_value(on, dtype, lowest):
    image = on.tensor(np.ones((1, 1, 1), dtype))
    how = (1, 2), 1, (0, 1), (1, 2)
    values, indices = F.max_pool2d(image, *how, return_indices=True)
    assert values.item() == F.max_pool2d(image, *how).item() == lowest
    assert indices.item() == 1  # the first tap after the padding, as in PyTorch


def pooled_by_definition(array, windows):
    """Means, maxima and their indices. For each dimension, `windows` lists each output's inputs."""
    lengths = array.shape[2:]
    shape = *array.shape[:2], *map(len, windows)
    means, maxima, indices = np.empty(shape), np.empty(shape, array.dtype), np.empty(shape, int)
    for output in np.ndindex(shape[2:]):
        box = itertools.product(*[each[k] for each, k in zip(windows, output)])
        places = np.ravel_multi_index(np.transpose(list(box)), lengths)
        values = array.reshape(*shape[:2], -1)[..., places]
        with np.errstate(invalid="ignore"):
            means[..., *output] = values.mean(-1, float)
        maxima[..., *output] = values.max(-1)
        last_nan = places[::-1][np.isnan(values)[..., ::-1].argmax(-1)]
        first_maximum = places[values.argmax(-1)]
        indices[..., *output] = np.where(np.isnan(values).any(-1), last_nan, first_maximum)
    return means, maxima, indices


@pytest.mark.parametrize("dims", [1, 2, 3])
@pytest.mark.parametrize("is_adaptive", [False, True])
def test_special_values_reach_only_their_own_windows(rng, on, dims, is_adaptive):
    for _ in on.rounds(20):
        is_small = on.large < 1000
        lengths = [rng.randint(3, 5) for _ in range(dims - 1)]
        lengths.append(rng.choice([3, 7] if is_small else [3, 7, 19, 80]))
        shape = rng.randint(1, 2), rng.choice([1, 3] if is_small else [1, 3, 9]), *lengths
        array, _ = strided(rng, shape, rng.choice([np.float32, np.float64]), unaligned=on.unaligned)
        for value in (np.nan, np.nan, np.inf, -np.inf):
            array[tuple(map(rng.randrange, shape))] = value
        if is_adaptive:
            how = ([rng.choice([1, 2, 4, 7]) for _ in lengths],)
            windows = [
                [range(k * old // new, -(-(k + 1) * old // new)) for k in range(new)]
                for old, new in zip(lengths, *how)
            ]
        else:
            size, stride, padding = how = rng.randint(2, 3), rng.randint(1, 3), rng.randint(0, 1)
            windows = [
                [
                    range(max(start, 0), min(start + size, old))
                    for start in range(-padding, old + padding - size + 1, stride)
                ]
                for old in lengths
            ]
        means, maxima, indices = pooled_by_definition(array, windows)
        prefix, tensor = "adaptive_" * is_adaptive, on.tensor(array)
        avg_pool, max_pool = (getattr(F, f"{prefix}{kind}_pool{dims}d") for kind in ("avg", "max"))
        options = {} if is_adaptive else {"count_include_pad": False}
        assert_allclose(avg_pool(tensor, *how, **options).cpu(), means, 1e-5)
        assert_array_equal(max_pool(tensor, *how).cpu(), maxima)
        found = max_pool(tensor, *how, return_indices=True)
        assert_array_equal(found[0].cpu(), maxima)
        assert_array_equal(found[1].cpu(), indices)


def test_the_mean_of_integers_rounds_toward_zero(on):
    image = on.tensor(np.int64([[[-7, 0, 2**62, 3]]]))
    assert F.avg_pool2d(image, (1, 2)).tolist() == [[[-3, 2**61 + 1]]]


def test_a_divisor_must_fit_in_64_bits():
    with pytest.raises(RuntimeError, match="divisor_override must fit"):
        F.avg_pool2d(nt.ones(1, 2, 2), 2, divisor_override=2**70)


def test_the_mean_of_forty_million_ones(by_kernels):
    assert F.adaptive_avg_pool1d(nt.ones(1, 1, 1).expand(1, 1, 40_000_001), 2).tolist() == [
        [[1, 1]]
    ]


@pytest.mark.parametrize("channels", [1, 3, 40])
@pytest.mark.parametrize("format", [nt.contiguous_format, nt.channels_last])
@pytest.mark.parametrize("shape", [(1, 30_001), (30_001, 1), (3, 10_001), (201, 151)])
def test_long_means_keep_their_digits(shape, format, channels):
    image = nt.full((1, channels, *shape), 0.1).contiguous(memory_format=format)
    window = [max(length - 20, 1) for length in shape]
    for means in (F.adaptive_avg_pool2d(image, 2), F.avg_pool2d(image, window, 1)):
        assert_allclose(means, 0.1, 1e-5)


@pytest.mark.parametrize("pool", ["max_pool1d", "adaptive_max_pool1d"])
def test_indices_need_no_copy_of_the_windows(pool, by_kernels):
    length = 1_000_000
    signal = nt.arange(float(length))[None]
    how = (51, 1) if pool == "max_pool1d" else (length - 50,)
    getattr(F, pool)(signal[:, :99], *how, return_indices=True)  # this loads the kernel
    tracemalloc.start()
    try:
        values, indices = getattr(F, pool)(signal, *how, return_indices=True)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 20 * length
    assert values.equal(indices.float())
    assert indices[0, -1] == length - 1


def test_a_window_far_larger_than_the_image():
    image, size = nt.ones(1, 3, 2, 2).contiguous(memory_format=nt.channels_last), 2**30 + 1
    assert F.max_pool2d(image, size, 1, size // 2).equal(image)
    assert F.avg_pool2d(image, size, 1, size // 2, count_include_pad=False).equal(image)


def test_a_mean_refuses_a_kernel_whose_divisor_could_overflow(torch):
    with pytest.raises(RuntimeError):
        torch.nn.functional.avg_pool2d(torch.ones(1, 1, 1, 1), 2**32 + 1, padding=2**31)
