"""The CPU backend: it turns loop nests into programs, and runs them on Numba's kernels."""
