"""The CUDA kernels.

Each public function takes compile-time constants and builds a `cuda.jit` kernel, whose parameters
are annotated with their Numba types. Kernels take addresses, not arrays, and loop over their grid,
so any grid gives the same result.
"""
