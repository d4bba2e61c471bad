"""Join the CRC-32s of consecutive pieces, so that each piece can be checked on its own thread.

A CRC is the remainder of a polynomial over the bits 0 and 1. Appending n bytes multiplies it by
x^(8n) and adds their own CRC. As in zip archives, the highest bit is the coefficient of x^0.
"""

from functools import cache

_POLYNOMIAL = 0xEDB88320
_ONE = 1 << 31


def append_crc(crc: int, next_crc: int, next_nbytes: int) -> int:
    """The CRC of two pieces together, from the CRC of each and the length of the second."""
    if crc:
        for exponent in range(next_nbytes.bit_length()):
            if next_nbytes >> exponent & 1:
                crc = _multiply(crc, _shift_factor(exponent))
    return crc ^ next_crc


@cache
def _shift_factor(exponent: int) -> int:
    """What appending 2^exponent bytes multiplies a CRC by."""
    if exponent == 0:
        return _ONE >> 8
    half = _shift_factor(exponent - 1)
    return _multiply(half, half)


def _multiply(a: int, b: int) -> int:
    product = 0
    for degree in range(32):
        if a & (_ONE >> degree):
            product ^= b
        b = (b >> 1) ^ (_POLYNOMIAL if b & 1 else 0)  # times x
    return product
