"""Run one function on both libraries and demand the same outcome, exceptions included."""

import warnings

import numpy as np
import torch

import numbatensor as nt


def outcome(library, function):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return function(library)
        except Exception as error:
            return error


def to_array(tensor):
    """The values, read without the help of any kernel."""
    if str(tensor.dtype).startswith(("torch.bfloat16", "torch.float8")):
        return np.array(tensor.tolist(), np.float32).reshape(tuple(tensor.shape))
    return tensor.numpy()


def assert_alike(ours, theirs, rtol=0, strides=True):
    if isinstance(theirs, Exception):
        assert isinstance(ours, type(theirs)), f"got {ours!r}, expected {theirs!r}"
    elif isinstance(ours, Exception):
        raise ours
    elif isinstance(theirs, torch.Tensor):
        assert isinstance(ours, nt.Tensor)
        assert (tuple(ours.shape), str(ours.dtype)) == (tuple(theirs.shape), str(theirs.dtype))
        if strides:
            assert ours.stride() == theirs.stride(), f"shape {ours.shape}"
            assert ours.storage_offset() == theirs.storage_offset()
            assert ours.is_contiguous() == theirs.is_contiguous()
        actual, expected = to_array(ours), to_array(theirs)
        if rtol:
            np.testing.assert_allclose(actual, expected, rtol, rtol)
        else:
            np.testing.assert_array_equal(actual, expected)
            if expected.dtype.kind == "f":
                zeros = expected == 0
                np.testing.assert_array_equal(
                    np.signbit(actual[zeros]), np.signbit(expected[zeros])
                )
    elif isinstance(theirs, tuple | list) and not isinstance(theirs, torch.Size):
        assert len(ours) == len(theirs)
        for mine, other in zip(ours, theirs):
            assert_alike(mine, other, rtol, strides)
    else:
        assert repr(ours) == repr(theirs)


def check(function, note=None, **how):
    """`function(library)` must give the same on numbatensor as on PyTorch."""
    try:
        assert_alike(outcome(nt, function), outcome(torch, function), **how)
    except Exception as error:
        error.add_note(f"case: {note}")
        raise


def check_code(code, **how):
    """The same for an expression in `torch`."""
    check(lambda library: eval(code, {"torch": library, "np": np}), code, **how)


def tensor_code(rng, shape, dtype="float32", high=7):
    """An expression for a tensor of this shape, with random strides and values below `high`."""
    order = list(range(len(shape)))
    if rng.random() < 0.5:
        rng.shuffle(order)
    if len(shape) in (4, 5) and rng.random() < 0.4:
        order = [0, *range(2, len(shape)), 1]
    odd = rng.random() < 0.3
    steps = [rng.choice([0, 1, 1, 2]) if odd else 1 for _ in order]
    sizes = [shape[dim] * step if step else 1 for dim, step in zip(order, steps)]
    values = [rng.randrange(high) for _ in range(int(np.prod(sizes)))]
    key = "".join(f"::{step or 1}," for step in steps)
    return (
        f"torch.tensor({values}, dtype=torch.{dtype}).view({sizes})[{key}...]"
        f".permute({np.argsort(order).tolist()}).expand({list(shape)})"
    )


def small_shape(rng, ndim=None):
    ndim = rng.choice([0, 1, 2, 2, 3, 3, 4, 4, 5]) if ndim is None else ndim
    return [rng.choice([1, 1, 2, 2, 3, 4]) if rng.random() < 0.96 else 0 for _ in range(ndim)]
