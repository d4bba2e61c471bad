"""Cases for arithmetic, reductions and indexing, on operands of 256 KiB to 256 MiB.

A case is an expression in PyTorch's terms and one in NumPy's, of the operands `x`, `y` and `z`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .._core.arguments import Ints
from .case import Case, Input, chances, data, label, words

SMALL, MEDIUM, LARGE, HUGE = (256, 256), (1000, 1000), (4096, 4096), (8192, 8192)
IMAGE = 1080, 1920, 3
_FRAMES, _FUNCTIONAL = (4, 3, 720, 1280), "torch.nn.functional."
_TOLERANCES = {"float16": 4e-3, "bfloat16": 3e-2, "float32": 2e-4, "float64": 1e-10}


def _softmax(x: Any, axis: int) -> Any:
    shares = np.exp(x - x.max(axis, keepdims=True))
    return np.divide(shares, shares.sum(axis, keepdims=True), out=shares)


def _assigned(x: Any, key: Any, value: Any) -> Any:
    x[key] = value
    return x


def _added_at(x: Any, key: Any, value: Any) -> Any:
    np.add.at(x, key, value)
    return x


_NAMES = {"np": np, "softmax": _softmax, "assigned": _assigned, "added_at": _added_at}


def _values(shape: Ints, dtype: str, seed: int = 0) -> Input:
    return words(*shape, seed=seed) if dtype == "bfloat16" else data(*shape, dtype=dtype, seed=seed)


def _case(
    family: str, torch: str, numpy: str | None, shape: Ints, dtype: str = "float32", *others: Input
) -> Case:
    """An empty `numpy` is the same expression, and None is for what NumPy lacks."""
    names = ", ".join("xyz"[: 1 + len(others)])
    known = numpy is not None and dtype != "bfloat16"
    return Case(
        family,
        f"{torch}, {label(shape, dtype)}",
        [_values(shape, dtype), *others],
        eval(f"lambda torch, {names}: {torch}", _NAMES),
        eval(f"lambda {names}: {numpy or torch}", _NAMES) if known else None,
        views_as="bfloat16" if dtype == "bfloat16" else None,
        tolerance=_TOLERANCES.get(dtype, 0),
        moves=False,
        quick=known and (shape, dtype) == (MEDIUM, "float32") and torch in _QUICK,
    )


_QUICK = "x + y", "x.exp()", "x.sum(1)", "x[y]"


def _arithmetic() -> Iterator[Case]:
    def case(torch: str, numpy: str, shape: Ints, dtype: str, other: Ints | None) -> Case:
        others = [] if other is None else [_values(other, dtype, 1)]
        return _case("arithmetic", torch, numpy, shape, dtype, *others)

    for shape in (SMALL, MEDIUM, LARGE, HUGE):
        yield case("x + y", "", shape, "float32", shape)
    for shape in (MEDIUM, LARGE):
        yield case("x * 2", "", shape, "float32", None)
        yield case("x / y", "", shape, "float32", (shape[0], 1))
        yield case("x + y.T", "", shape, "float32", shape)
        yield case("x < y", "", shape, "float32", shape)
        yield case("x.clamp(1, 2)", "x.clip(1, 2)", shape, "float32", None)
        yield case("x * y", "", shape, "float16", shape)
        yield case("x + y", "", shape, "bfloat16", shape[1:])
    yield case("x - y", "", IMAGE, "float32", (3,))
    yield case("x * y", "", IMAGE, "float32", (*IMAGE[:2], 1))
    yield case("x - y", "", IMAGE, "float16", (3,))
    yield case("x[:, ::2] * 2", "", MEDIUM, "float32", None)
    yield case("x % y", "", MEDIUM, "float32", MEDIUM)
    yield case("x**2", "", MEDIUM, "float32", None)
    yield case("torch.maximum(x, y)", "np.maximum(x, y)", MEDIUM, "float64", MEDIUM)
    yield case("x // 7", "", MEDIUM, "int64", None)
    yield case("x & y", "", LARGE, "uint8", LARGE)


def _transcendentals() -> Iterator[Case]:
    def case(name: str, numpy: str | None, shape: Ints = MEDIUM, dtype: str = "float32") -> Case:
        return _case("transcendentals", f"x.{name}()", numpy, shape, dtype)

    for shape in (SMALL, LARGE):
        yield from (case(name, f"np.{name}(x)", shape) for name in ("exp", "log", "tanh"))
    for name in ("exp", "expm1", "log", "log10", "log1p", "sin", "cos", "tan", "cosh", "tanh"):
        yield case(name, f"np.{name}(x)")
    yield from (case("sqrt", "np.sqrt(x)"), case("atan", "np.arctan(x)"), case("erf", None))
    yield case("sigmoid", "1 / (1 + np.exp(-x))")
    for dtype in ("float16", "bfloat16", "float64"):
        yield from (case(name, f"np.{name}(x)", MEDIUM, dtype) for name in ("exp", "log", "sin"))
    yield _case("transcendentals", "x**1.7", "", MEDIUM)
    yield _case("transcendentals", "torch.nn.functional.gelu(x)", None, MEDIUM)
    yield _case("transcendentals", "torch.nn.functional.silu(x)", None, MEDIUM, "bfloat16")


def _reductions() -> Iterator[Case]:
    for family, dim in (("reduce first", "0"), ("reduce last", "-1"), ("reduce all", "")):
        for shape in (SMALL, MEDIUM, LARGE, HUGE):
            yield _case(family, f"x.sum({dim})", "", shape)
        yield _case(family, f"x.amax({dim})", f"x.max({dim})", MEDIUM)
        yield _case(family, f"x.var({dim})", f"x.var({dim or None}, ddof=1)", MEDIUM)
        yield _case(family, f"x.sum({dim})", "", MEDIUM, "float64")
        yield _case(family, f"x.mean({dim})", "", LARGE, "float16")
        yield _case(family, f"x.sum({dim})", "", MEDIUM, "bfloat16")
        yield _case(family, f"x.sum({dim})", "", MEDIUM, "uint8")
        yield _case(family, f"x.T.mean({dim})", "", MEDIUM)
        yield _case(family, f"x.mean({dim})", f"x.mean({dim or None}, float)", (1 << 20, 3))
    yield _case("reduce last", "x.sum(-1)", "", (1 << 16, 64))
    yield _case("reduce first", "x.mean((0, 2, 3))", "", (32, 64, 28, 28))


def _extremes() -> Iterator[Case]:
    for shape in (SMALL, MEDIUM, LARGE):
        yield from (_case("argmax", f"x.argmax({dim})", "", shape) for dim in ("", "0", "1"))
    yield _case("argmax", "x.argmax(1)", "", (8, 21, 256, 256))
    yield _case("argmax", "x.argmax(1)", "", (100_000, 10))
    yield _case("argmax", "x.argmax(1)", "", (32, 50257), "bfloat16")


def _softmaxes() -> Iterator[Case]:
    def case(dim: int, shape: Ints, dtype: str = "float32") -> Case:
        return _case("softmax", f"x.softmax({dim})", f"softmax(x, {dim})", shape, dtype)

    yield from (case(-1, shape) for shape in (SMALL, MEDIUM, LARGE, (32, 50257), (100_000, 10)))
    yield from (case(-1, (8, 12, 256, 256), dtype) for dtype in ("float16", "bfloat16"))
    yield from (case(0, MEDIUM), case(1, (8, 21, 128, 128)))
    yield _case("softmax", "x.log_softmax(-1)", None, MEDIUM)


def _indexing() -> Iterator[Case]:
    def case(torch: str, numpy: str, shape: Ints, *others: Input) -> Case:
        return _case("indexing", torch, numpy, shape, "float32", *others)

    def picks(count: int, below: int, seed: int = 1) -> Input:
        return data(count, dtype="int64", below=below, seed=seed)

    def distinct(count: int, below: int) -> Input:
        return lambda: np.random.default_rng(1).permutation(below)[:count]

    for size in (1 << 16, 1 << 20, 1 << 24):
        yield case("x[y]", "", (size,), picks(size, size))
        yield case("assigned(x, y, z)", "", (size,), distinct(size // 2, size), data(size // 2))
    for shape in (MEDIUM, (50_000, 768), (1 << 20, 4)):
        count = shape[0] // 2
        yield case("x[y]", "", shape, picks(count, shape[0]))
        rows = data(count, shape[1])
        yield case("assigned(x, y, z)", "", shape, distinct(count, shape[0]), rows)
    yield case("x[:, y]", "", MEDIUM, picks(500, 1000))
    yield case("x[y, z]", "", MEDIUM, picks(10**6, 1000), picks(10**6, 1000, 2))
    yield case("x[..., [2, 1, 0]]", "", IMAGE)
    added = "x.clone().index_add_(0, y, z)", "added_at(x.copy(), y, z)"
    yield case(*added, (1 << 16,), picks(1 << 20, 1 << 16), data(1 << 20))
    yield case(*added, (4096, 128), picks(1 << 14, 4096), data(1 << 14, 128))


def _masks() -> Iterator[Case]:
    def case(torch: str, numpy: str, shape: Ints, true: float, dtype: str = "float32") -> Case:
        found = _case("masks", torch, numpy, shape, dtype, chances(*shape, true=true))
        return replace(found, name=f"{found.name}, {true:.0%} true")

    for shape in (SMALL, MEDIUM, LARGE):
        yield from (case("x[y]", "", shape, true) for true in (0.5, 0.01))
        yield case("x.masked_fill(y, 0)", "np.where(y, 0, x)", shape, 0.5)
    yield case("x[y]", "", MEDIUM, 0.99)
    yield case("x[y]", "", MEDIUM, 0.5, "float16")
    yield case("assigned(x, y, 0)", "", MEDIUM, 0.5)
    yield from (case("y.nonzero()", "np.argwhere(y)", MEDIUM, true) for true in (0.5, 0.01))
    yield case("y.view(-1).nonzero()", "np.flatnonzero(y)[:, None]", LARGE, 0.5)
    yield _case("masks", "x[y]", "", (1 << 18, 6), "float32", chances(1 << 18, true=0.5))


def _numerics() -> Iterator[Case]:
    def case(
        torch: str, numpy: str | None, shape: Ints, *others: Input, of: str = "float32"
    ) -> Case:
        return _case("matmul, sort, FFT", torch, numpy, shape, of, *others)

    yield case("x @ y", "", MEDIUM, data(*MEDIUM, seed=1))
    yield case("x @ y", "", (1, 4096), data(*LARGE, seed=1))
    yield case("x @ y.T", "", (4, 4096), data(*LARGE, seed=1))
    yield case("x @ y.T", None, (1, 4096), words(*LARGE, seed=1), of="bfloat16")
    yield case("x @ y.mT", "", (96, 128, 64), data(96, 128, 64, seed=1))
    yield case("x.sort().values", "np.sort(x)", MEDIUM)
    yield case("x.argsort(stable=True)", "x.argsort(stable=True)", (1 << 20,))
    yield case("x.argsort(stable=True)", "x.argsort(stable=True)", (1 << 20,), of="int64")
    yield case("x.topk(50).values", None, (32, 50257))
    yield replace(case("torch.fft.rfft(x)", "np.fft.rfft(x)", (3000, 400)), tolerance=1e-2)


def _resizes() -> Iterator[Case]:
    def case(how: str, dtype: str = "float32", images: str = "x", shape: Ints = _FRAMES) -> Case:
        found = _case(
            "interpolate", f"{_FUNCTIONAL}interpolate({images}, {how})", None, shape, dtype
        )
        return replace(found, name=found.name.removeprefix(_FUNCTIONAL))

    yield case("(360, 640)")
    yield case("(360, 640), mode='bilinear'")
    yield case("(360, 640), mode='bicubic'")
    yield case("(224, 224), mode='bicubic', antialias=True")
    for how in ("mode='bilinear'", "mode='bicubic', antialias=True"):
        yield case(f"(224, 224), {how}", "uint8", "x.permute(0, 3, 1, 2)", (4, 720, 1280, 3))
    yield case("(224, 224), mode='bilinear', antialias=True", "uint8", shape=(1, 3, 480, 640))


def _turned_grid() -> Any:
    """A rotation by 30 degrees."""
    y, x = np.meshgrid(np.linspace(-1, 1, 480), np.linspace(-1, 1, 640), indexing="ij")
    return np.stack([0.866 * x - 0.5 * y, 0.5 * x + 0.866 * y], -1)[None].astype(np.float32)


def _filters() -> Iterator[Case]:
    def case(call: str, *others: Input, shape: Ints = (1, 3, 480, 640)) -> Case:
        found = _case("filters", _FUNCTIONAL + call, None, shape, "float32", *others)
        return replace(found, name=found.name.removeprefix(_FUNCTIONAL))

    yield case("conv2d(x, y, padding=1, groups=3)", data(3, 1, 3, 3, seed=1))
    yield case("conv2d(x, y, groups=3)", data(3, 1, 23, 1, seed=1))
    yield case("conv1d(x, y, stride=3)", data(1, 1, 41, seed=1), shape=(2, 1, 480_000))
    yield case("conv1d(x, y, stride=441)", data(160, 1, 475, seed=1), shape=(2, 1, 441_000))
    yield case("avg_pool2d(x, 2)")
    yield case("max_pool2d(x, 3, 2, 1)")
    yield case("grid_sample(x, y, align_corners=False)", _turned_grid)
    yield case("grid_sample(x, y, 'nearest', align_corners=False)", _turned_grid)


def _compositions() -> Iterator[Case]:
    def case(torch: str, numpy: str | None, shape: Ints, dtype: str = "float32") -> Case:
        found = _case("compositions", torch.replace("F.", _FUNCTIONAL), numpy, shape, dtype)
        return replace(found, name=f"{torch}, {label(shape, dtype)}")

    images = 8, 3, 224, 224
    yield case("F.layer_norm(x, (768,))", None, (8, 512, 768))
    yield case("F.normalize(x, dim=-1)", None, (8, 512, 768))
    yield case("F.pad(x, (4, 4, 4, 4))", None, images)
    yield case("F.pad(x, (4, 4, 4, 4), 'reflect')", None, images)
    yield case("F.one_hot(x, 128)", None, (20_000,), "int64")
    yield case("x.flip(3)", "x[..., ::-1].copy()", images)
    yield case("x.flip(1)", "x[:, ::-1].copy()", IMAGE, "uint8")
    yield case("x.roll(5, 1)", "np.roll(x, 5, 1)", MEDIUM)
    yield case("x.repeat(2, 2)", "np.tile(x, (2, 2))", MEDIUM)
    yield case("x.tril()", "np.tril(x)", MEDIUM)
    yield case("x.cumsum(1)", "", MEDIUM)
    yield case("x.unique()", "np.unique(x)", (1 << 18,), "int64")
    yield case("torch.arange(x.numel())", "np.arange(x.size)", MEDIUM)
    yield case("torch.linspace(0, 1, x.numel())", None, MEDIUM)
    yield case("torch.randn(x.shape, generator=torch.manual_seed(0))", None, MEDIUM)


CASES = [
    *_arithmetic(),
    *_transcendentals(),
    *_reductions(),
    *_extremes(),
    *_softmaxes(),
    *_indexing(),
    *_masks(),
    *_numerics(),
    *_resizes(),
    *_filters(),
    *_compositions(),
]
