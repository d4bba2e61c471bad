"""The blocked convolution kernel, against NumPy. Its operands touch guard pages."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._backends.cpu.conv import blocked_plan
from numbatensor._backends.cpu.conv.records import DEPTHWISE, DIRECT, WINOGRAD

from ..support import forget_shapes, guarded

F = nt.nn.functional


@pytest.fixture(autouse=True)
def methods(monkeypatch):
    """The methods of the plans that a test makes."""
    chosen, launch_of, threads = [], blocked_plan.launch_of, nt.get_num_threads()

    def note(task, operands, params, **options):
        chosen.append(params.method)
        return launch_of(task, operands, params, **options)

    monkeypatch.setattr(blocked_plan, "launch_of", note)
    forget_shapes()
    yield chosen
    nt.set_num_threads(threads)


def operand(rng, shape, dtype=nt.float32):
    """Small integers, whose sums are exact. The channels may come last, and rows may be cropped."""
    is_channels_last = len(shape) > 2 and rng.random() < 0.4
    stored = [shape[0], *shape[2:], shape[1]] if is_channels_last else list(shape)
    stored[-1] += (cropped := rng.random() < 0.1)
    words = guarded(rng, stored, np.dtype(f"i{dtype.itemsize}"), unaligned=True)
    tensor = nt.from_numpy(words).view(dtype)
    tensor.copy_(nt.tensor(np.random.default_rng(rng.getrandbits(32)).integers(-3, 4, stored)))
    tensor = tensor[..., int(cropped) :]
    return tensor.movedim(-1, 1) if is_channels_last else tensor


def exact(input, weight, bias, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1):
    images, filters = input.double().numpy(), weight.double().numpy()
    padded = np.pad(images, [(0, 0), (0, 0), *zip(padding, padding)])
    reach = [(size - 1) * gap + 1 for size, gap in zip(filters.shape[2:], dilation)]
    windows = sliding_window_view(padded, reach, (2, 3))
    windows = windows[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    places = windows.shape[2:4]
    columns = windows.transpose(0, 1, 4, 5, 2, 3).reshape(len(images), groups, -1, np.prod(places))
    sums = filters.reshape(groups, len(filters) // groups, -1) @ columns
    sums = sums.reshape(len(images), len(filters), *places)
    return sums if bias is None else sums + bias.double().numpy()[:, None, None]


def check(rng, channels, filters, size, stride, dilation, groups=1, dtype=nt.float32):
    nt.set_num_threads(rng.randint(1, 3))
    padding = [rng.choice([0, 0, taps // 2, taps // 2, 3]) for taps in size]
    sides = [
        max((taps - 1) * gap + 1 - 2 * pad, 1) + rng.choice([0, 1, 6, 13, 16, most])
        for taps, gap, pad, most in zip(size, dilation, padding, (37, 70))
    ]
    input = operand(rng, (rng.choice([1, 1, 3]), channels * groups, *sides), dtype)
    weight = operand(rng, (filters * groups, channels, *size), dtype)
    bias = rng.choice([None, operand(rng, (filters * groups,), dtype)])
    options = stride, padding, dilation, groups
    expected = nt.tensor(exact(input, weight, bias, *options)).to(dtype)
    assert_array_equal(F.conv2d(input, weight, bias, *options).float(), expected.float())


def any_window(rng, sizes):
    """The size, the stride and the dilation."""
    return [[rng.choice(each) for _ in "hw"] for each in (sizes, [1, 1, 2, 3], [1, 1, 1, 2])]


def test_direct(rng, methods):
    for _ in range(60):
        channels, filters = rng.choice([1, 3, 17, 40, 75]), rng.choice([12, 17, 48, 65, 150])
        check(rng, channels, filters, *any_window(rng, [1, 1, 2, 3, 5]), rng.choice([1, 1, 2]))
    assert DIRECT in methods


def test_pointwise_over_several_blocks_of_channels(rng, methods):
    for _ in range(12):
        stride = [rng.randint(1, 2)] * 2
        check(rng, rng.choice([289, 601]), rng.choice([13, 270]), (1, 1), stride, (1, 1))
    assert set(methods) == {DIRECT}


def test_windows_that_fill_the_scratch_memory(rng, methods):
    check(rng, 3, 20, (16, 16), (16, 16), (1, 1))
    check(rng, 40, 20, (3, 3), (1, 1), (40, 40))
    check(rng, 5, 20, (1, 512), (1, 1), (1, 1))
    check(rng, 3, 40, (32, 32), (32, 32), (1, 1))
    assert methods == [DIRECT] * 4


def test_winograd(rng, methods):
    for _ in range(30):
        channels, filters = rng.choice([16, 19, 64, 83, 131]), rng.choice([16, 31, 40, 64, 135])
        check(rng, channels, filters, (3, 3), (1, 1), (1, 1), rng.choice([1, 1, 2]))
    assert WINOGRAD in methods


def test_depthwise(rng, methods):
    for _ in range(60):
        check(rng, 1, 1, *any_window(rng, [1, 2, 3, 4, 5, 6, 7, 9]), rng.choice([12, 16, 35, 70]))
    assert set(methods) == {DEPTHWISE}


@pytest.mark.parametrize("dtype", [nt.float16, nt.bfloat16], ids=str)
def test_narrow_floats_are_rounded_once(rng, dtype):
    for _ in range(8):
        check(rng, rng.choice([3, 70]), 21, *any_window(rng, [1, 3]), dtype=dtype)
        check(rng, 70, 21, (3, 3), (1, 1), (1, 1), dtype=dtype)
        check(rng, 1, 1, *any_window(rng, [3, 5]), 21, dtype)


@pytest.mark.parametrize(("channels", "groups"), [(130, 1), (6, 2), (1, 40)])
def test_signals_with_and_without_a_batch(rng, channels, groups):
    for taps, stride, length in (3, 2, 2501), (2, 2, 9), (10, 5, 333), (4, 1, 4):
        input, weight = (
            operand(rng, (2, channels * groups, length)),
            operand(rng, (40, channels, taps)),
        )
        expected = exact(input[:, :, None], weight[:, :, None], None, (1, stride), groups=groups)
        assert_array_equal(F.conv1d(input, weight, None, stride, groups=groups), expected[:, :, 0])
        found = F.conv1d(input[1], weight, None, stride, groups=groups)
        assert_array_equal(found, expected[1, :, 0])


def test_an_input_that_is_expanded_or_runs_backward(rng):
    input, weight = operand(rng, (2, 70, 9, 20)), operand(rng, (20, 70, 3, 3))
    for view in input[:, :1].expand(input.shape), input[::-1, ::-1, ::-1], input[..., ::-2]:
        assert_array_equal(F.conv2d(view, weight), exact(view, weight, None))


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize(("stride", "groups"), [(1, 1), (2, 1), (1, 20)])
def test_what_is_not_finite_stays_in_its_windows(rng, value, stride, groups):
    input, weight = operand(rng, (1, 20, 12, 13)), operand(rng, (20, 20 // groups, 3, 3)).abs() + 1
    options = (stride, stride), (1, 1), (1, 1), groups
    spoilt = input.clone()
    spoilt[0, 19, 11, 6] = value
    assert_array_equal(
        F.conv2d(spoilt, weight, None, *options), exact(spoilt, weight, None, *options)
    )

    weight[19, 0, 0, 0] = 0
    expected = exact(input, weight, None, *options)
    weight[19, 0, 0, 0] = value  # in the first row and column, this tap lies in the padding
    found = F.conv2d(input, weight, None, *options).numpy()
    assert not np.isfinite(found[0, 19, 1:, 1:]).any()
    found[0, 19, 1:, 1:] = expected[0, 19, 1:, 1:]
    assert_array_equal(found, expected)


def test_winograd_is_as_accurate_as_a_direct_sum_whatever_lies_beside_a_window(methods):
    numbers = np.random.default_rng(0)
    input = nt.tensor(numbers.standard_normal((1, 256, 12, 12), np.float32))
    weight = nt.tensor(numbers.standard_normal((32, 256, 3, 3), np.float32))
    expected = exact(input, weight, None)
    input[..., 7] = 1e30
    beside = [0, 1, 2, 3, 4, 8, 9]
    found = F.conv2d(input, weight)[..., beside]
    assert_allclose(found, expected[..., beside], rtol=0, atol=2e-6 * expected.std())
    assert methods == [WINOGRAD]


@pytest.mark.parametrize(("taps", "stride"), [(1, 1), (1, 2), (3, 1), (3, 2)])
def test_the_bits_do_not_depend_on_the_threads(taps, stride):
    input, weight = nt.randn(1, 300, 23, 21), nt.randn(140, 300, taps, taps)
    results = []
    for threads in 1, 2, 3, 7:
        nt.set_num_threads(threads)
        results.append(F.conv2d(input, weight, None, stride))
    assert all(nt.equal(results[0], each) for each in results)


def test_a_weight_that_numpy_changes_is_read_anew(rng):
    input, array = operand(rng, (1, 16, 9, 9)), np.ones((16, 16, 3, 3), np.float32)
    weight = nt.from_numpy(array)
    before = F.conv2d(input, weight)
    array *= 2
    assert_array_equal(F.conv2d(input, weight), 2 * before)
