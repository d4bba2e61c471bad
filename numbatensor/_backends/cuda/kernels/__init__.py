"""The CUDA kernels.

Each is a function from compile-time constants to a `cuda.jit` kernel, whose parameters
are annotated with their Numba types. Kernels take addresses, not arrays, and loop over their grid,
so any grid gives the same result.
"""

from ...._jit.kernel import in_package

kernel = in_package(__name__)
