"""The CPU backend: it turns plans into programs, and runs them on kernels compiled by Numba."""
