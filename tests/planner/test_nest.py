"""A merged loop nest visits the same offsets as the plain loops over its shape."""

import itertools
import math
import operator

import pytest

from numbatensor._core import layout
from numbatensor._planner import nest
from numbatensor._planner.nest import Loops, Pattern


def counted(shape, order):
    """Strides that count through these dimensions, the fastest first, and stay on the others."""
    strides, step = [0] * len(shape), 1
    for dim in order:
        strides[dim], step = step, step * shape[dim]
    return strides


def random_operand(rng, shape, usual_order):
    """One of the three forms that `merge` takes, and its strides over the whole shape."""
    dims, form = range(len(shape)), rng.choice(["layout", "layout", "strides", "mask"])
    if form == "mask":
        chosen = [dim for dim in reversed(dims) if rng.random() < 0.7]
        return sum(1 << dim for dim in chosen), counted(shape, chosen)
    missing = rng.choice([0, 0, 0, rng.randint(0, len(shape))])
    sizes = [1 if dim < missing or rng.random() < 0.1 else shape[dim] for dim in dims]
    strides = counted(sizes, usual_order if rng.random() < 0.6 else rng.sample(dims, len(dims)))
    strides = [stride * rng.choice([1] * 12 + [0, -1, 2]) for stride in strides]
    own = tuple(strides[missing:])
    if form == "strides":
        return own, [0] * missing + list(own)
    stretched = [stride * (size > 1) for size, stride in zip(sizes, strides)]
    return layout.strided(tuple(sizes[missing:]), own), stretched


def offsets(shape, strides, axes):
    """For each place in the other dimensions, the operands' offsets all along the axes."""
    lines = {}
    for index in itertools.product(*map(range, shape)):
        place = tuple(at for dim, at in enumerate(index) if dim not in axes)
        lines.setdefault(place, []).append(
            [sum(map(operator.mul, index, each)) for each in strides]
        )
    return lines.values()


def random_cases(rng, fewest):
    for _ in range(500):
        shape = tuple(rng.choice([1, 2, 2, 3, 5]) for _ in range(rng.randint(0, 5)))
        order = rng.sample(range(len(shape)), len(shape))
        count = rng.randint(fewest, 4)
        yield shape, *zip(*[random_operand(rng, shape, order) for _ in range(count)])


def test_elementwise_work(rng):
    patterns = set()
    for shape, operands, strides in random_cases(rng, 1):
        merged = nest.merge(shape, None, *operands)
        loops = Loops.of(merged)
        assert sorted(offsets(loops.shape, loops.strides, ())) == sorted(
            offsets(shape, strides, ())
        ), (shape, operands)
        assert nest.numel_of(merged) == math.prod(shape)
        assert 2 <= len(loops.shape) <= max(2, len(shape) - shape.count(1))
        if loops.pattern is Pattern.FLAT:
            assert loops.shape == (math.prod(shape), 1)
            assert [each[0] for each in loops.strides if each[0] not in (0, 1)] == []
        patterns.add(loops.pattern)
    assert patterns == set(Pattern)


def test_work_along_axes(rng):
    for shape, operands, (_, *strides) in random_cases(rng, 2):
        axes = [dim for dim in range(len(shape)) if rng.random() < 0.4]
        loops = Loops.of(nest.merge(shape, sum(1 << dim for dim in axes), *operands))
        assert 0 < loops.depth < len(loops.shape)
        lines = (
            offsets(loops.shape, loops.strides, range(loops.depth)),
            offsets(shape, strides, axes),
        )
        # A scan has one axis, and needs its elements in order.
        found, expected = (sorted(map(sorted, each) if len(axes) > 1 else each) for each in lines)
        assert found == expected, (shape, axes, operands)


def test_operands_in_one_order_are_one_run(rng):
    for _ in range(100):
        shape = tuple(rng.randint(1, 6) for _ in range(rng.randint(1, 6)))
        strides = tuple(counted(shape, rng.sample(range(len(shape)), len(shape))))
        loops = Loops.of(nest.merge(shape, None, strides, strides, ()))
        assert (loops.pattern, loops.shape[0]) == (Pattern.FLAT, math.prod(shape))


@pytest.mark.parametrize(("channels", "pattern"), [(3, Pattern.INTERLEAVE), (5, Pattern.TILES)])
def test_the_dimension_along_which_an_input_runs_comes_second(channels, pattern):
    shape = 2, channels, 7, 9
    planes, pixels = (tuple(counted(shape, order)) for order in ((3, 2, 1, 0), (1, 3, 2, 0)))
    loops = Loops.of(nest.merge(shape, None, planes, pixels))
    assert (loops.pattern, loops.shape) == (pattern, (63, channels, 2))


@pytest.mark.parametrize("shape", [(2,), (3, 4), (2, 1, 3), (1, 2, 3)])
def test_a_layout_that_does_not_broadcast_gives_no_nest(shape):
    whole = layout.row_major((2, 3))
    assert nest.merge(whole.shape, None, whole, layout.row_major(shape)) == b""
