"""The vector layer: the one way in which a kernel writes explicit vector code.

LLVM vectorises a plain loop over contiguous elements by itself. This layer is for the rest:
register tiles, shuffles, and rows too short to afford a scalar tail.

- A `Simd` is a format of vectors: a dtype, and a width that by default is the target's. Its methods
  load, store and reduce, and its vectors have Python's operators. All of it works inside `@njit`
  code, as in `simd.store(out, simd.load(a) * simd.load(b))`.
- An `@unrolled` function runs as Python while its kernel compiles, so its lists, recursion and
  `for` loops unroll into registers. Its arguments are `Value`s, and `loop`, `when` and `Variable`
  stand for what must wait until run time. The layer's own functions are written that way too.

The vectors are LLVM's generic ones, which become AVX-512, AVX2, SSE or NEON.

| file           | job                                                            |
| -------------- | -------------------------------------------------------------- |
| `value.py`     | a run-time number or vector, and its operators                 |
| `tracing.py`   | `@unrolled`, which joins those values to Numba's               |
| `flow.py`      | loops, branches and variables in unrolled functions            |
| `lanes.py`     | operations that serve every format: `select`, `maximum`, ...   |
| `formats.py`   | `Simd`                                                         |
| `moves.py`     | moves of bytes: streaming, prefetching and transposing         |
| `strides.py`   | loads and stores whose lanes lie some elements apart           |
| `gathers.py`   | loads whose lanes an index picks                               |
| `permutes.py`  | rearrangements of lanes that need a CPU's own instructions     |
| `stored.py`    | loads and stores of floats of any dtype, whole or in part      |
| `byte_dots.py` | exact dot products of bytes, by each CPU's instructions        |
| `graphs.py`    | graphs of scalar functions, on vectors                         |
| `rows.py`      | folds and maps over rows of any length                         |
"""
