"""Random operands in guarded memory, and a way to run code in a new process."""

import ctypes
import math
import mmap
import os
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
WIDTHS = [np.uint8, np.int16, np.int32, np.int64, np.complex128]
"""One dtype of each element width."""
DTYPES = [
    *("bool", "uint8", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
]
FLOAT8 = [f"float8_{each}" for each in ("e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu")]


def layers():
    """The folders of tests that mirror the package's. The other folders' tests need extras."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["pytest"]["ini_options"]
    folders = sorted(path.parent for path in ROOT.glob("tests/*/__init__.py"))
    return [each for each in folders if each.name not in settings["norecursedirs"]]


def calls(function):
    """How many calls, to Python or to C, a function's second run makes."""
    function()
    events = []
    sys.setprofile(lambda frame, event, argument: events.append(event))
    try:
        function()
    finally:
        sys.setprofile(None)
    return sum(event.endswith("call") for event in events)


def _forbid_page(address):
    page = ctypes.c_void_p(address), ctypes.c_size_t(mmap.PAGESIZE)
    if sys.platform == "win32":
        no_access, before = 1, ctypes.c_uint32()
        assert ctypes.windll.kernel32.VirtualProtect(*page, no_access, ctypes.byref(before))
    else:
        assert ctypes.CDLL(None).mprotect(*page, 0) == 0


def guarded_bytes(rng, count, alignment=1):
    """Bytes that touch an inaccessible page at one end: an access past it kills the process."""
    pages = -(-count // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, pages + 2 * mmap.PAGESIZE), np.uint8)
    for guard in (0, mmap.PAGESIZE + pages):
        _forbid_page(memory.ctypes.data + guard)
    inside = memory[mmap.PAGESIZE : mmap.PAGESIZE + pages]
    start = rng.choice([0, pages - count, pages - count, min(rng.randrange(64), pages - count)])
    return inside[start - start % alignment :][:count]


def guarded(rng, shape, dtype, unaligned=False):
    """A contiguous array of small random numbers, perhaps unaligned."""
    width = np.dtype(dtype).itemsize
    array = guarded_bytes(rng, math.prod(shape) * width, 1 if unaligned else width).view(dtype)
    numbers = np.random.default_rng(rng.getrandbits(32))
    high = 2 if dtype is np.bool_ else 120 if array.itemsize == 1 else 2000
    array[:] = numbers.integers(0, high, len(array), np.int16)
    return array.reshape(shape)


def strided(rng, shape, dtype, broadcast=False, unaligned=False):
    """An array of this shape with random strides, and the contiguous array that it is a view of."""
    order = list(range(len(shape)))
    if rng.random() < 0.6:
        rng.shuffle(order)
    gaps = rng.random() < 0.4
    sizes, key = [], []
    for dim in order:
        size = 1 if broadcast and rng.random() < 0.2 else shape[dim]
        step = rng.choice([1, 1, 1, 2, -1]) if gaps else 1
        spare = rng.choice([0, 0, 1, 3]) if gaps else 0
        sizes.append(size * abs(step) + spare)
        key.append(
            slice(spare, None, step) if step > 0 else slice(None, spare - 1 if spare else None, -1)
        )
    base = guarded(rng, sizes, dtype, unaligned)
    return base[(*key, ...)].transpose(np.argsort(order)), base


def random_shape(rng, numel, ndim=None):
    """A shape of at most about `numel` elements, rich in awkward sizes."""
    ndim = rng.randint(1, 5) if ndim is None else ndim
    shape = []
    for left in range(ndim, 1, -1):
        fair = max(int(numel ** (1 / left)), 1)
        size = rng.choice([1, 2, 3, 4, 5, 16, 17, 64, 256, fair, fair, rng.randint(1, 2 * fair)])
        shape.append(max(min(size, numel), 1))
        numel //= shape[-1]
    shape += [max(rng.choice([numel, 1 << max(numel.bit_length() - 1, 0)]), 1)][:ndim]
    rng.shuffle(shape)
    return tuple(shape)


def twin(view, base):
    """A copy of `base` and the same view of it, for NumPy to work on."""
    copy = base.copy()
    offset = view.ctypes.data - base.ctypes.data
    return np.ndarray(view.shape, view.dtype, copy, offset, view.strides), copy


def forget_shapes():
    """Empty numbatensor's bounded caches, so that every shape is new again."""
    from numbatensor._core import caches  # some tests use this file before any import

    caches.forget_everything()


def without(feature):
    """The start of a program, indented by four, after which the CPU seems to lack a feature."""
    return (
        f"\n    import numpy; numpy._core._multiarray_umath.__cpu_features__[{feature!r}] = False"
    )


def start_python(code, *args, **environment):
    variables = {**os.environ, "PYTHONPATH": str(ROOT)}
    if "NUMBATENSOR_CACHE_DIR" in environment:  # it is to have no kernels but those
        variables["NUMBATENSOR_PRECOMPILED"] = "0"
    variables.update({name: str(value) for name, value in environment.items()})
    command = [sys.executable, *(["-c", textwrap.dedent(code)] if code else []), *map(str, args)]
    return subprocess.Popen(
        command, env=variables, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def finish(process, status=0):
    """A process's output and error output, once it has ended with this status."""
    try:
        out, err = process.communicate(timeout=600)
    finally:
        process.kill()
    assert process.returncode == status, out + err
    return out, err


def run_python(code, *args, **environment):
    return finish(start_python(code, *args, **environment))[0]
