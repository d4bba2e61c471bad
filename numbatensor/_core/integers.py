"""Rounding of integers. Kernels and plans share these."""


def ceil_div(a: int, b: int) -> int:
    """`a / b`, rounded up. `b` is positive."""
    return (a + b - 1) // b


def round_up(a: int, multiple: int) -> int:
    """The least multiple that is no less than `a`."""
    return (a + multiple - 1) // multiple * multiple


def equal_part(count: int, most: int, multiple: int = 1) -> int:
    """The size of the fewest nearly equal parts of a count that are no larger than `most`.

    It is then rounded up to a multiple. Only plans use this.
    """
    return round_up(ceil_div(count, ceil_div(count, max(most, 1))), multiple)
