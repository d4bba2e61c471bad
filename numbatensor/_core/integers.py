"""Rounding of integers. Kernels and plans share these."""


def ceil_div(a: int, b: int) -> int:
    """`a / b`, rounded up. `b` is positive."""
    return (a + b - 1) // b


def round_up(a: int, multiple: int) -> int:
    """The least multiple that is no less than `a`."""
    return (a + multiple - 1) // multiple * multiple
