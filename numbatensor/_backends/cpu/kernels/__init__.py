"""The CPU kernels. Only the compiler imports them, so a warm cache never imports Numba.

They work on raw addresses and check no bounds: layouts were validated when they were made.
Parameters annotated `Constant` come first and are fixed at compile time, as an element's width is.
"""
