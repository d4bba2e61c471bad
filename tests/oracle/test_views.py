"""Random chains of views, valid and not: shape, strides, offset, values and exception type."""

import math

import pytest
import torch

from .compare import check_code, outcome, small_shape, tensor_code


def factors(rng, numel):
    sizes = [1] * rng.randint(0 if numel == 1 else 1, 4)
    for prime in (2, 3, 5, 7):
        while numel and numel % prime == 0:
            sizes[rng.randrange(len(sizes))] *= prime
            numel //= prime
    if sizes:
        sizes[rng.randrange(len(sizes))] *= numel
    if sizes and rng.random() < 0.3:
        sizes[rng.randrange(len(sizes))] = rng.choice([-1, -1, -1, -2, 2])
    return sizes


def random_view(rng, shape):
    ndim = len(shape)

    def dim():
        return (
            rng.randint(-ndim - 1, ndim)
            if rng.random() < 0.1 or not ndim
            else rng.randrange(-ndim, ndim)
        )

    def small():
        return rng.choice([-5, -2, -1, 0, 0, 1, 1, 1, 2, 2, 3, 5])

    def item():
        bounds = [rng.choice(["", "", small()]) for _ in "ab"]
        return rng.choice([small(), None, f"{bounds[0]}:{bounds[1]}:{rng.choice(['', 2, 3])}", ":"])

    items = [item() for _ in range(rng.randint(1, ndim + 1))]
    if rng.random() < 0.4:
        items.insert(rng.randint(0, len(items)), "...")
    wider = [rng.choice([1, 2]) for _ in range(rng.randint(0, 2))]
    wider += [rng.choice([size, -1, 3 if size == 1 else size]) for size in shape]
    at = rng.randrange(ndim) if ndim else 0
    cut = rng.randint(0, shape[at]) if ndim else 0
    count = rng.randint(0, ndim)
    return rng.choice(
        [
            f".view({factors(rng, math.prod(shape))})",
            f".view({factors(rng, math.prod(shape))})",
            f".reshape({factors(rng, math.prod(shape))})",
            f".transpose({dim()}, {dim()})",
            f".permute({rng.sample(range(ndim), ndim)})",
            f".permute({[dim() for _ in shape]})",
            f".movedim({dim()}, {dim()})",
            f".movedim({rng.sample(range(ndim), count)}, {rng.sample(range(ndim), count)})",
            f".narrow({dim()}, {small()}, {small()})",
            f".select({dim()}, {small()})",
            f".expand({wider})",
            f".squeeze({rng.choice(['', dim(), (dim(), dim())])})",
            f".unsqueeze({dim()})",
            f".flatten({dim()}, {dim()})",
            f".unflatten({at}, {factors(rng, shape[at] if ndim else 1)})",
            f".diagonal({small()}, {dim()}, {dim()})",
            f".unfold({dim()}, {small()}, {small()})",
            f".split({small()}, {dim()})[-1]",
            f".split({[cut, shape[at] - cut] if ndim else [1]}, {at})[1]",
            f".chunk({small()}, {dim()})[-1]",
            f".tensor_split({rng.choice([small(), [small(), small()]])}, {dim()})[1]",
            f".unbind({dim()})[-1]",
            f"[{', '.join(map(str, items))}]",
            f"[{', '.join(map(str, items))}]",
            rng.choice([".t()", ".T", ".mT", ".ravel()", ".detach()", ".flatten()"]),
            rng.choice([".contiguous()", ".clone()", ".double()", ".view(torch.int16)"]),
            f".{rng.choice(['contiguous', 'clone', 'to'])}(memory_format=torch."
            f"{rng.choice(['channels_last', 'channels_last_3d', 'contiguous_format'])})",
        ]
    )


@pytest.mark.parametrize("batch", range(8))
def test_view_chains(rng, batch):
    for _ in range(400):
        code = tensor_code(rng, small_shape(rng), "int32", 1000)
        for _ in range(5):
            before = outcome(torch, lambda torch, code=code: eval(code))
            if isinstance(before, Exception):
                break
            code += random_view(rng, list(before.shape))
            check_code(code)


def test_is_contiguous_in_every_format(rng):
    for _ in range(1500):
        code = tensor_code(rng, small_shape(rng))
        for format in ("contiguous_format", "channels_last", "channels_last_3d"):
            check_code(f"{code}.is_contiguous(memory_format=torch.{format})")


def test_as_strided(rng):
    for _ in range(1500):
        ndim = rng.randint(0, 3)
        sizes, strides = (
            [rng.randint(-1 if rng.random() < 0.1 else 0, 4) for _ in range(ndim)] for _ in "ab"
        )
        offset = rng.choice([None, rng.randint(-1, 14)])
        if not (0 in sizes and -1 in sizes):  # PyTorch makes a tensor of negative size
            check_code(f"torch.arange(14)[2:].as_strided({sizes}, {strides}, {offset})")


def test_view_as_another_dtype(rng):
    names = ["uint8", "int16", "int32", "int64"]
    for _ in range(1000):
        code = tensor_code(rng, small_shape(rng), rng.choice(names), 100)
        check_code(
            f"{code}{rng.choice(['', '[..., 1:]', '[..., 2:]'])}.view(torch.{rng.choice(names)})"
        )
