"""One piece of work, and how each contender does it."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .._backends.interface import Array

Input = Callable[[], Any]
"""Makes an array, or a list of arrays."""

OURS, NUMPY, TORCH, COPY = "numbatensor", "numpy", "torch", "copy"
EAGER, TORCH_COMPILE, JAX_JIT = "eager", "torch.compile", "jax.jit"
ONNX = "onnxruntime"


@dataclass(frozen=True)
class Case:
    family: str
    name: str
    inputs: Sequence[Input]
    torch: Callable[..., Any]
    """The work in PyTorch's terms. It takes the library, then the inputs as its tensors."""
    numpy: Callable[..., Any] | None
    """The same work on arrays, if NumPy can do it."""
    views_as: str | None = None
    """A dtype that NumPy lacks, as which the int16 inputs are to be seen."""
    tolerance: float = 0
    moves: bool = True
    """Whether it only moves data, so that a plain copy is a yardstick."""
    quick: bool = False
    """Whether `numbatensor bench` runs it too."""

    def call(self, contender: str, arrays: Sequence[Any]) -> Callable[[], Any]:
        """The work as one contender does it. All of them read the very same memory."""
        if contender == NUMPY:
            assert self.numpy is not None
            return partial(self.numpy, *arrays)
        library = importlib.import_module(contender)

        def tensor(array: Any) -> Any:
            if isinstance(array, list):
                return list(map(tensor, array))
            result = library.from_numpy(array)
            if self.views_as and array.dtype == np.int16:
                return result.view(getattr(library, self.views_as))
            return result

        return partial(self.torch, library, *map(tensor, arrays))

    def check(self, result: Any, expected: Any) -> None:
        actual, wanted = as_array(result), as_array(expected)
        if self.tolerance:
            same = np.allclose(actual, wanted, self.tolerance, self.tolerance, equal_nan=True)
        else:
            same = np.array_equal(actual, wanted)
        if not same or actual.shape != wanted.shape:
            raise AssertionError(f"{self.family}: {self.name} gave a wrong result")


def as_array(result: Any) -> Array:
    if isinstance(result, np.ndarray | np.generic):
        return np.asarray(result)
    array: Array = (result.float() if str(result.dtype) == "torch.bfloat16" else result).numpy()
    return array


def plain_copy(nbytes: int) -> Callable[[], Any]:
    """A contiguous copy into a ready output: threaded, and streaming when it exceeds the cache."""
    library = importlib.import_module(OURS)
    source = library.ones(nbytes, dtype=library.uint8)
    return partial(source.clone().copy_, source)


def aligned(shape: Sequence[int], dtype: Any) -> Array:
    """On a cache line, as PyTorch would allocate it."""
    nbytes = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.empty(nbytes + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:nbytes].view(dtype).reshape(shape)


def data(*shape: int, dtype: Any = "float32", below: int | None = None, seed: int = 0) -> Input:
    """Random values: from 0 up to `below`, or else of a range that suits the dtype."""

    def make() -> Array:
        array, numbers = aligned(shape, dtype), np.random.default_rng(seed)
        if below is not None or array.dtype.kind in "biu":
            array[...] = numbers.integers(
                0, below or (2 if dtype == "bool" else 127), shape, np.int32
            )
        else:
            array[...] = numbers.random(shape, np.float32) * 4 + 0.25
        return array

    return make


def words(*shape: int, seed: int = 0) -> Input:
    """The bits of the bfloat16 values that `data` would give as float32."""
    floats = data(*shape, seed=seed)

    def make() -> Array:
        array = aligned(shape, np.int16)
        array[...] = floats().view(np.int32) >> 16
        return array

    return make


def chances(*shape: int, true: float) -> Input:
    """A random mask."""
    return lambda: np.random.default_rng(2).random(shape, np.float32) < true


def several(count: int, *shape: int, dtype: Any = "float32") -> Input:
    return lambda: [data(*shape, dtype=dtype, seed=seed)() for seed in range(count)]


def label(shape: Sequence[int], dtype: str = "") -> str:
    return f"{'x'.join(map(str, shape))} {dtype}".strip()
