"""Cases for the kernels that move data, from 256 KiB to 256 MiB."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core.arguments import Ints
from .case import Case, data, label, several

# Sizes from the benchmark of HPTT (Springer, Su and Bientinesi, 2017), in row-major order.
_HPTT = [
    ((7264, 7264), (1, 0)),
    ((384, 64, 2144), (1, 0, 2)),
    ((59, 2320, 384), (0, 2, 1)),
    ((384, 355, 384), (2, 1, 0)),
    ((96, 75, 16, 464), (2, 1, 0, 3)),
    ((75, 608, 12, 96), (3, 0, 2, 1)),
    ((75, 96, 75, 96), (2, 0, 3, 1)),
    ((75, 12, 96, 608), (1, 0, 3, 2)),
    ((608, 75, 12, 96), (3, 2, 1, 0)),
    ((48, 28, 28, 48, 32), (1, 3, 2, 0, 4)),
    ((28, 48, 28, 4, 352), (4, 0, 3, 2, 1)),
    ((28, 28, 352, 4, 48), (1, 3, 0, 4, 2)),
    ((28, 28, 28, 48, 48), (2, 0, 4, 1, 3)),
    ((48, 28, 28, 4, 352), (4, 3, 2, 1, 0)),
    ((15, 15, 103, 15, 10, 16), (4, 1, 0, 3, 2, 5)),
    ((15, 15, 32, 15, 15, 32), (1, 4, 0, 5, 3, 2)),
    ((15, 15, 15, 32, 5, 112), (2, 0, 4, 1, 5, 3)),
    ((15, 15, 112, 15, 5, 32), (1, 5, 4, 0, 3, 2)),
    ((32, 15, 15, 15, 15, 32), (5, 4, 3, 2, 1, 0)),
]


def permute_into(shape: Ints, order: Ints) -> Case:
    def numpy(x: Any, out: Any) -> Any:
        np.copyto(out, x.transpose(order))
        return out

    inputs = data(*shape), data(*[shape[dim] for dim in order], seed=1)
    name = f"{label(shape)} to {''.join(map(str, order))}"
    return Case("hptt", name, inputs, lambda torch, x, out: out.copy_(x.permute(order)), numpy)


def _permute(what: str, shape: Ints, order: Ints, dtype: str, quick: bool = False) -> Case:
    return Case(
        "permute rows" if order[-1] == len(shape) - 1 else "transpose",
        f"{what} {label(shape, dtype)}",
        [data(*shape, dtype=dtype)],
        lambda torch, x: x.permute(order).contiguous(),
        lambda x: np.ascontiguousarray(x.transpose(order)),
        quick=quick,
    )


def _permutations() -> Iterator[Case]:
    for shape in [(256, 256), (1000, 1000), (1024, 1024), (3001, 2999), (4096, 4096), (8192, 8192)]:
        yield _permute("matrix", shape, (1, 0), "float32", quick=shape[0] in (1000, 4096))
    for dtype in ("uint8", "float16", "float64", "complex128"):
        for shape in [(513, 511), (2048, 2048), (4001, 3999)]:
            yield _permute("matrix", shape, (1, 0), dtype)
    for dtype in ("uint8", "float32"):
        yield _permute("HWC to CHW", (1080, 1920, 3), (2, 0, 1), dtype, quick=dtype == "uint8")
        yield _permute("CHW to HWC", (3, 1080, 1920), (1, 2, 0), dtype)
        yield _permute("NHWC to NCHW", (32, 224, 224, 3), (0, 3, 1, 2), dtype)
    yield _permute("RGBA to planes", (481, 641, 4), (2, 0, 1), "uint8")
    for dtype in ("float16", "float32"):
        yield _permute("NCHW to NHWC", (32, 64, 56, 56), (0, 2, 3, 1), dtype)
        yield _permute("NHWC to NCHW", (64, 14, 14, 512), (0, 3, 1, 2), dtype)
        yield _permute("keys", (8, 1024, 12, 64), (0, 2, 3, 1), dtype)
        yield _permute("heads", (8, 1024, 12, 64), (0, 2, 1, 3), dtype, quick=dtype == "float32")
    yield _permute("boxes", (1, 84, 8400), (0, 2, 1), "float32")
    yield _permute("pixel shuffle", (4, 3, 2, 2, 270, 480), (0, 1, 4, 2, 5, 3), "float32")
    yield _permute("patches", (16, 3, 14, 16, 14, 16), (0, 2, 4, 3, 5, 1), "float32")
    yield _permute("windows", (32, 8, 7, 8, 7, 96), (0, 1, 3, 2, 4, 5), "float32")
    yield _permute("patches", (16, 3, 14, 16, 14, 16), (0, 2, 4, 1, 3, 5), "float32")
    yield _permute("rotate RGB", (1080, 1920, 3), (1, 0, 2), "uint8")


def _join(op: str, count: int, shape: Ints, dim: int, dtype: str = "float32", **more: Any) -> Case:
    numpy = np.concatenate if op == "cat" else np.stack
    return Case(
        "cat and stack",
        f"{op} {count} of {label(shape, dtype)} on {dim}",
        [several(count, *shape, dtype=dtype)],
        lambda torch, tensors: getattr(torch, op)(tensors, dim),
        lambda arrays: numpy(arrays, dim),
        **more,
    )


def _joins() -> Iterator[Case]:
    for dim in (0, 1, 2):
        yield _join("cat", 2, (8, 64, 64), dim)
        yield _join("cat", 4, (33, 127, 129), dim, quick=dim == 1)
        yield _join("cat", 2, (128, 512, 512), dim)
    yield _join("cat", 3, (1080, 1920, 1), 2, "uint8")
    yield _join("cat", 2, (8, 12, 1024, 32), 3, "float16")
    yield _join("cat", 8, (100_000, 5), 1, "int64")
    yield _join("cat", 100, (64, 1000), 1, "complex128")
    yield _join("cat", 2000, (8, 16), 0)
    yield _join("cat", 2000, (64, 16), 1)
    yield _join("cat", 5000, (4, 1024), 0)
    yield _join("stack", 32, (3, 224, 224), 0, quick=True)
    yield _join("stack", 16, (512, 768), 1, "float16")
    yield _join("stack", 4, (1_000_000,), 1)
    yield _join("stack", 3, (720, 1280), 2, "uint8")
    yield _join("stack", 1000, (1000,), 1)


def _where(family: str, mask: Ints, shape: Ints, dtype: str, scalar: bool = False) -> Case:
    inputs = data(*mask, dtype="bool"), data(*shape, dtype=dtype), data(*shape, dtype=dtype, seed=1)
    return Case(
        family,
        f"{label(shape, dtype)}{' or 0' * scalar}, mask {label(mask)}",
        inputs,
        lambda torch, m, a, b: torch.where(m, a, 0 if scalar else b),
        lambda m, a, b: np.where(m, a, 0 if scalar else b),
        quick=shape == (1 << 24,),
    )


def _selections() -> Iterator[Case]:
    for size in (1 << 16, 1_000_003, 1 << 24, 1 << 26):
        yield _where("where", (size,), (size,), "float32")
    for dtype in ("uint8", "float16", "float64", "complex128"):
        yield _where("where", (2001, 1999), (2001, 1999), dtype)
    yield _where("where", (2048, 2048), (2048, 2048), "float32", scalar=True)
    yield _where("where, broadcast", (512, 512), (4, 12, 512, 512), "float32", scalar=True)
    yield _where("where, broadcast", (4096, 1), (4096, 768), "float32")
    yield _where("where, broadcast", (768,), (4096, 768), "float16")
    yield _where("where, broadcast", (1080, 1920, 1), (1080, 1920, 3), "uint8")


def index_select(shape: Ints, dim: int, count: int, dtype: str = "float32") -> Case:
    return Case(
        "gather",
        f"index_select {count} of {label(shape, dtype)} on {dim}",
        [data(*shape, dtype=dtype), data(count, dtype="int64", below=shape[dim])],
        lambda torch, x, index: x.index_select(dim, index),
        lambda x, index: np.take(x, index, dim),
        quick=shape == (50_257, 768),
    )


def gather(shape: Ints, dim: int, dtype: str = "float32") -> Case:
    return Case(
        "gather",
        f"gather {label(shape, dtype)} on {dim}",
        [data(*shape, dtype=dtype), data(*shape, dtype="int64", below=shape[dim])],
        lambda torch, x, index: x.gather(dim, index),
        lambda x, index: np.take_along_axis(x, index, dim),
    )


def _gathers() -> Iterator[Case]:
    yield index_select((50_257, 768), 0, 8192)
    yield index_select((1000, 64), 0, 1024)
    yield index_select((100_000, 128), 0, 500_000)
    yield index_select((1_000_000, 3), 0, 1_000_000)
    yield index_select((4_000_000,), 0, 4_000_000, "int64")
    yield index_select((2048, 2048), 1, 1024)
    yield index_select((64, 512, 64), 1, 300, "float16")
    yield index_select((1080, 1920, 3), 2, 3, "uint8")
    for dim in (0, 1):
        yield gather((256, 256), dim)
        yield gather((2047, 2049), dim)
    yield gather((64, 256, 256), 1, "float16")
    yield gather((4096, 4096), 1, "uint8")


def _cast(source: str, target: str, size: int) -> Case:
    numpy_can = "bfloat16" not in (source, target)
    return Case(
        "cast",
        f"{source} to {target}, {size}",
        [
            data(size, dtype="int16", below=0x4200)
            if source == "bfloat16"
            else data(size, dtype=source)
        ],
        lambda torch, x: x.to(getattr(torch, target)),
        (lambda x: x.astype(target)) if numpy_can else None,
        views_as="bfloat16" if source == "bfloat16" else None,
        quick=size == 1 << 24 and target == "float16",
    )


def _casts() -> Iterator[Case]:
    for size in (1 << 17, 2_000_003, 1 << 24):
        for other in ("uint8", "float16", "bfloat16", "float64"):
            yield _cast(other, "float32", size)
            yield _cast("float32", other, size)
    for pair in [
        ("int64", "float32"),
        ("float32", "int64"),
        ("int64", "int32"),
        ("bool", "float32"),
    ]:
        yield _cast(*pair, 2_000_003)
    yield _cast("float32", "complex64", 2_000_003)
    yield _cast("float16", "float32", 1 << 26)


CASES = [
    *(permute_into(*row) for row in _HPTT),
    *_permutations(),
    *_joins(),
    *_selections(),
    *_gathers(),
    *_casts(),
]
