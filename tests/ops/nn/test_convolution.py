"""Convolutions."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._ops.nn import convolution

from ...forms import check_op


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_a_difference_and_its_adjoint(dims):
    signal, taps, ones = np.float32([1, 4, 9, 16]), np.float32([-1, 1]), (None,) * (dims + 1)
    operands = signal[ones], taps[ones], np.float32([10])
    check_op(f"conv{dims}d", *operands, gives=np.float32([13, 15, 17])[ones])
    check_op(f"conv{dims}d", *operands, padding="same", gives=np.float32([13, 15, 17, -6])[ones])
    check_op(f"conv_transpose{dims}d", *operands, gives=np.float32([9, 7, 5, 3, 26])[ones])
    for name in (f"conv{dims}d", f"conv_transpose{dims}d"):
        tensors = list(map(nt.from_numpy, operands))
        assert getattr(nt.nn.functional, name)(*tensors).equal(getattr(nt, name)(*tensors))


@pytest.mark.parametrize("outs", [2, 9])
def test_channels_are_mixed(on, monkeypatch, outs):
    monkeypatch.setattr(convolution, "_MOST_COPIED", 150)  # so that the windows are cut up
    images = np.arange(80, dtype=np.float32).reshape(2, 2, 4, 5)
    weight = np.arange(outs * 8, dtype=np.float32).reshape(outs, 2, 2, 2) % 5
    expected = np.einsum("nchwij,ocij->nohw", sliding_window_view(images, (2, 2), (2, 3)), weight)
    assert_array_equal(nt.conv2d(on.tensor(images), on.tensor(weight)).cpu(), expected)


@pytest.mark.parametrize("stride", [2, 5])
def test_a_transposed_convolution_overlaps_its_filters(on, stride):
    signal, taps = np.float32([1, 2, 3]), np.arange(7, dtype=np.float32)
    spread = np.zeros(2 * stride + 1, np.float32)
    spread[::stride] = signal
    result = nt.conv_transpose1d(on.tensor(signal[None]), on.tensor(taps[None, None]), None, stride)
    assert_array_equal(result.cpu(), [np.convolve(spread, taps)])


def convolved_by_definition(signals, weight, new, stride, padding, gap, groups, is_transposed):
    """Only an element of the input is ever multiplied by a weight."""
    ins, outs = len(signals) // groups, weight.shape[1] if is_transposed else len(weight) // groups
    result = np.zeros((groups * outs, new))
    for group, i, o, tap in np.ndindex(groups, ins, outs, weight.shape[2]):
        factor = (weight[group * ins + i, o] if is_transposed else weight[group * outs + o, i])[tap]
        for k in range(signals.shape[1] if is_transposed else new):
            moved = k * stride + tap * gap - padding
            source, target = (k, moved) if is_transposed else (moved, k)
            if 0 <= source < signals.shape[1] and 0 <= target < new:
                with np.errstate(invalid="ignore"):
                    result[group * outs + o, target] += factor * signals[group * ins + i, source]
    return result


@pytest.mark.parametrize("dims", [1, 2, 3])
@pytest.mark.parametrize("name", ["conv", "conv_transpose"])
def test_special_values_never_meet_padding(rng, on, name, dims):
    for _ in on.rounds(30):
        groups, ins, outs = rng.randint(1, 2), rng.randint(1, 2), rng.choice([1, 2, 9])
        stride, padding, gap = rng.randint(1, 3), rng.randint(0, 3), rng.randint(1, 2)
        channels = (groups * outs, ins) if name == "conv" else (groups * ins, outs)
        signals = np.ones((groups * ins, rng.choice([7, 20])), np.float32).cumsum(1)
        weight = np.ones((*channels, rng.randint(1, 4)), np.float32).cumsum(2)
        for array in rng.choices([signals, weight], k=2):
            array.flat[rng.randrange(array.size)] = rng.choice([np.nan, np.inf, -np.inf])
        axis = rng.randrange(dims)
        others = [dim - dims for dim in range(dims) if dim != axis]
        options = {
            key: [value if dim == axis else int(key != "padding") for dim in range(dims)]
            for key, value in {"stride": stride, "padding": padding, "dilation": gap}.items()
        }
        operands = [on.tensor(np.expand_dims(each, others)) for each in (signals, weight)]
        found = getattr(nt, f"{name}{dims}d")(*operands, groups=groups, **options).flatten(1)
        how = found.shape[1], stride, padding, gap, groups, name != "conv"
        assert_array_equal(found.cpu(), convolved_by_definition(signals, weight, *how))


def test_an_infinite_corner_weight_misses_two_edges(on):
    weight = np.zeros((1, 1, 3, 3), np.float32)
    weight[..., 0, 0] = np.inf
    result = nt.conv2d(on.tensor(np.ones((1, 4, 4), np.float32)), on.tensor(weight), padding=1)
    assert_array_equal(result[0].cpu(), np.pad(np.full((3, 3), np.inf), (1, 0)))


@pytest.mark.parametrize(("ins", "taps"), [(1, 20_000), (20_000, 1), (1, 300_000), (300_000, 1)])
@pytest.mark.parametrize("outs", [1, 8])
def test_long_filters_keep_their_digits(ins, taps, outs):
    result = nt.conv1d(nt.full((ins, taps + 19), 0.1), nt.ones(outs, ins, taps), nt.ones(outs))
    assert_allclose(result, 0.1 * ins * taps + 1, 2e-5)


def test_long_overlaps_keep_their_digits():
    taps = 2000
    spread = nt.conv_transpose1d(nt.full((1, taps), 0.1), nt.ones(1, 1, taps))
    pieces = nt.full((1, 1), 0.1).expand(taps, taps)
    folded = nt.nn.functional.fold(pieces, (1, 2 * taps - 1), (1, taps))
    assert_allclose([spread.max().item(), folded.max().item()], 0.1 * taps, 1e-5)


def test_a_transposed_convolution_takes_its_taps_in_parts(on, monkeypatch):
    images = np.arange(2 * 4 * 3 * 5).reshape(2, 4, 3, 5) % 7
    weight = np.arange(4 * 2 * 3 * 5).reshape(4, 2, 3, 5) % 11
    how = None, (1, 2), (1, 0), (0, 1), 2, (2, 1)
    expected = nt.conv_transpose2d(nt.tensor(images).float(), nt.tensor(weight).float(), *how)
    monkeypatch.setattr(convolution, "_MOST_COPIED", 1)
    monkeypatch.setattr(convolution, "_OVERLAPS_AT_ONCE", 1)
    found = nt.conv_transpose2d(on.tensor(images), on.tensor(weight), *how)
    assert_array_equal(found.cpu(), expected)
