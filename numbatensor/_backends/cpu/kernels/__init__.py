"""The CPU kernels. Only the compiler and the warm-up import them, so a warm cache needs no Numba.

They work on raw addresses and check no bounds: layouts were validated when they were made.
Parameters annotated `Constant` come first and are fixed at compile time, as an element's width is.
"""

from ...._jit.kernel import in_package

kernel = in_package(__name__)
