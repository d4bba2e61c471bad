"""The cost of one call on a tiny tensor: on a shape seen before, and on shapes never seen."""

import copy
import functools
import importlib
import itertools
import random
import re

import numpy as np
import pytest

from numbatensor._bench.case import NUMPY
from numbatensor._jit import loader
from tests.support import forget_shapes

from .conftest import CONTENDERS

VIEWS = {
    "x.transpose(0, 1)": "x.swapaxes(0, 1)",
    "x.t()": "x.T",
    "x.permute(1, 0)": "x.transpose(1, 0)",
    "x.view(-1)": "x.reshape(-1)",
    "x.reshape(1, -1)": "x.reshape(1, -1)",
    "x.flatten()": "x.ravel()",
    "x.unsqueeze(0)": "x[None]",
    "x.expand(3, -1, -1)": "np.broadcast_to(x, (3, *x.shape))",
    "x.narrow(1, 1, 1)": "x[:, 1:2]",
    "x.select(1, 1)": "x[:, 1]",
    "x[1]": "x[1]",
    "x[1:]": "x[1:]",
    "x[:, 1]": "x[:, 1]",
    "x[1:, :2]": "x[1:, :2]",
    "x.chunk(2)[0]": "np.array_split(x, 2)[0]",
    "cube.permute(2, 0, 1)": "cube.transpose(2, 0, 1)",
    "cube[..., None, :1]": "cube[..., None, :1]",
    "heads.transpose(1, 2)": "heads.swapaxes(1, 2)",
    "heads[:, :, -1:]": "heads[:, :, -1:]",
}
KERNELS = {
    "x + y": "x + y",
    "x * 2": "x * 2",
    "x < y": "x < y",
    "x + row": "x + row",
    "x - column": "x - column",
    "cube - row": "cube - row",
    "column * row": "column * row",
    "x[1:] - x[:-1]": "x[1:] - x[:-1]",
    "x[:, 1:] * 0.5": "x[:, 1:] * 0.5",
    "cube[:, 1:, 1:] + 1": "cube[:, 1:, 1:] + 1",
    "turned * 2": "turned * 2",
    "z.mul_(row)": "np.multiply(z, row, out=z)",
    "z.__setitem__((slice(None), 0), 1) or z": "z.__setitem__((slice(None), 0), 1) or z",
    "z.add_(zero)": "np.add(z, zero, out=z)",
    "z.clamp_(min=0)": "np.maximum(z, 0, out=z)",
    "z.copy_(x)": "np.copyto(z, x) or z",
    "z.fill_(1)": "z.fill(1) or z",
    "x.clone()": "x.copy()",
    "x.double()": "x.astype(np.float64)",
    "turned.contiguous()": "np.ascontiguousarray(turned)",
    "cube.permute(2, 0, 1).contiguous()": "cube.transpose(2, 0, 1).copy()",
    "F.pad(x, (1, 2, 0, 1))": "np.pad(x, ((0, 1), (1, 2)))",
    "x.repeat(2, 1)": "np.tile(x, (2, 1))",
    "torch.cat([x[:, :1], y], 1)": "np.concatenate([x[:, :1], y], 1)",
    "torch.cat([x, y])": "np.concatenate([x, y])",
    "torch.cat([x, y], 1)": "np.concatenate([x, y], 1)",
    "torch.stack([x, y])": "np.stack([x, y])",
    "torch.where(mask, x, y)": "np.where(mask, x, y)",
    "torch.where(mask, row, 0.0)": "np.where(mask, row, 0.0)",
    "x.index_select(0, picks)": "x.take(picks, 0)",
    "x.gather(1, places)": "np.take_along_axis(x, places, 1)",
    "x.exp()": "np.exp(x)",
    "x**2": "x**2",
    "x.clamp(min=0.5)": "np.maximum(x, 0.5)",
    "x.clamp(0.25, 0.5)": "x.clip(0.25, 0.5)",
    "torch.maximum(x, y)": "np.maximum(x, y)",
    "x * x[0, 0]": "x * x[0, 0]",
    "x[:, 0] + y[:, 1]": "x[:, 0] + y[:, 1]",
    "~mask": "~mask",
    "x.sum()": "x.sum()",
    "x.mean(1)": "x.mean(1)",
    "cube.sum((0, 2))": "cube.sum((0, 2))",
    "x.amax(1, keepdim=True)": "x.max(1, keepdims=True)",
    "x.argmax()": "x.argmax()",
    "x.max(0).values": "x.max(0)",
    "mask.any()": "mask.any()",
    "x.cumsum(1)": "x.cumsum(1)",
    "x.softmax(1)": "np.exp(x) / np.exp(x).sum(1, keepdims=True)",
    "x[picks]": "x[picks]",
    "row[picks]": "row[picks]",
    "x[:, picks]": "x[:, picks]",
    "x[picks, picks]": "x[picks, picks]",
    "x[picks, 1]": "x[picks, 1]",
    "x[mask]": "x[mask]",
    "mask.nonzero()": "np.argwhere(mask)",
    "x.masked_fill(mask, 0)": "np.where(mask, 0, x)",
    "z.__setitem__(picks, 0) or z": "z.__setitem__(picks, 0) or z",
    "z.scatter_(1, places, 0)": "np.put_along_axis(z, places, 0, 1) or z",
    "x.flip(1)": "x[:, ::-1].copy()",
    "x @ row": "x @ row",
    "torch.zeros(x.shape)": "np.zeros(x.shape, np.float32)",
    "torch.ones_like(x)": "np.ones_like(x)",
    "torch.full(x.shape, 2.0)": "np.full(x.shape, 2.0, np.float32)",
    "torch.arange(x.numel())": "np.arange(x.size)",
    "torch.tensor([1, 2])": "np.array([1, 2])",
    "x[0, 0].item()": "x[0, 0].item()",
    "row.sort().values": "np.sort(row)",
    "x.topk(1).values": "x.max(1, keepdims=True)",
    "torch.rand(x.shape) * 0": "np.random.random(x.shape) * 0",
    "F.linear(cube, weight)": "cube @ weight.T",
    "F.rms_norm(cube, row.shape, row, 1)": "cube / np.sqrt((cube**2).mean(2)[..., None] + 1) * row",
    "F.scaled_dot_product_attention(query, heads, heads, scale=0.01)": (
        "(lambda e: e / e.sum(-1)[..., None])(np.exp(query @ heads.swapaxes(2, 3) * 0.01)) @ heads"
    ),
    "F.embedding(places, table)": "table[places]",
    "torch.cat([heads, query], 2)": "np.concatenate([heads, query], 2)",
    "F.pad(x, (0, -len(x) % 8))": "np.pad(x, ((0, 0), (0, -len(x) % 8)))",
}
FAMILIES = {"view calls": VIEWS, "tiny kernel calls": KERNELS}
OPERANDS = ["x", "y", "z", "zero", "row", "column", "cube", "turned", "mask", "picks", "places"]
OPERANDS += ["heads", "query", "weight", "table"]
CALLS, ROUNDS = 100, 25


@functools.cache
def operands(shape):
    numbers = np.random.default_rng(shape)
    x, y = numbers.random((2, *shape), np.float32)
    picks, places = np.array([1, 0]), numbers.integers(0, 2, shape)
    cube = numbers.random((2, shape[0] // 2 + 1, shape[1]), np.float32)
    made = x, y, x.copy(), np.zeros_like(x), y[0], y[:, :1].copy(), cube, y.T, x > y, picks, places
    weight, table = numbers.random((8, shape[1]), np.float32), np.eye(2, dtype=np.float32)
    return dict(zip(OPERANDS, (*made, cube[None], cube[None, :, :1].copy(), weight, table)))


def fresh_shapes():
    shapes = [(a, b) for a in range(2, 400) for b in range(2, 400) if (a + 2) * b < 1500]
    random.Random(0).shuffle(shapes)
    return shapes


@pytest.mark.parametrize("contender", CONTENDERS)
@pytest.mark.parametrize("call", [*VIEWS, *KERNELS])
@pytest.mark.parametrize("new", [False, True], ids=["same shape", "new shapes"])
def test_call(measure, new, call, contender):
    library = importlib.import_module(contender)
    family = next(name for name, calls in FAMILIES.items() if call in calls)
    in_numpy = FAMILIES[family][call]
    wrap = np.asarray if contender == NUMPY else library.from_numpy
    scope = {"np": np, "torch": library}
    if contender != NUMPY:
        scope["F"] = library.nn.functional
    # Wrapping an operand that the call does not use could make a layout that it needs.
    names = [name for name in OPERANDS if re.search(rf"\b{name}\b", call)] or ["x"]
    source = in_numpy if contender == NUMPY else call
    exec(f"def run(batch):\n for {','.join(names)}, in batch: last = {source}\n return last", scope)
    shapes = iter(fresh_shapes()) if new else itertools.repeat((6, 10))
    arrays = []

    def batch():
        arrays[:] = [operands(shape) for shape in itertools.islice(shapes, CALLS)]
        return ([[wrap(each[name].copy("K")) for name in names] for each in arrays],), {}

    forget_shapes()
    scope["run"](*batch()[0])
    loaded = len(loader.loaded)
    family += ", new shapes" * new
    result = measure(family, call, contender, scope["run"], CALLS, setup=batch, rounds=ROUNDS)
    assert len(loader.loaded) == loaded, "a new shape needed a new kernel"
    expected = eval(in_numpy, {"np": np, **copy.deepcopy(arrays[-1])})
    np.testing.assert_allclose(np.asarray(result), expected, rtol=1e-5)
