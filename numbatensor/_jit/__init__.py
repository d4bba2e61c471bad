"""From a kernel's name to its machine code: compiled by Numba once, then loaded from disk."""
