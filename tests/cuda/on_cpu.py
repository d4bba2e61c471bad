"""Run a CUDA kernel compiled for the CPU, one thread after another.

The simulator computes with NumPy's types and manages a few thousand elements. This runs the
compiled arithmetic, at real sizes. Guard pages catch an access outside an operand,
and Numba's bounds checks one outside a tuple or a tile. A block has one thread, which needs no
barriers: only the simulator tests those.
"""

import types as python_types
from functools import cache

import numpy as np
from numba import njit

from numbatensor._jit.codegen.machine import words

THREADS = 7
_state = np.zeros(1, np.int64)
_STATE = _state.ctypes.data
_array = njit(lambda shape, dtype, alignment=None: np.empty(shape, dtype))

stand_in = python_types.ModuleType("cuda")
stand_in.grid = njit(lambda ndim: words(_STATE)[0])
stand_in.gridsize = njit(lambda ndim: THREADS)
stand_in.syncthreads = njit(lambda: None)
for name, members in {
    "blockIdx": {"x": 0},
    "threadIdx": {"x": 0},
    "gridDim": {"x": 1},
    "shared": {"array": _array},
    "local": {"array": _array},
}.items():
    setattr(stand_in, name, python_types.ModuleType(name))
    vars(getattr(stand_in, name)).update(members)


@cache
def _compiled(function):
    scope = {**function.__globals__, "cuda": stand_in}
    twin = python_types.FunctionType(function.__code__, scope, closure=function.__closure__)
    return njit(boundscheck=True, error_model="numpy")(twin)


def launch_compiled(driver, kernel, blocks, *args):
    for _state[0] in range(1 if "syncthreads" in kernel.py_func.__code__.co_names else THREADS):
        _compiled(kernel.py_func)(*args)
