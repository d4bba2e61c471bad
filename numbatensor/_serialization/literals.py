"""The integers and old strings that a pickle spells out."""

import re

from .limits import BadFile

_LONGEST_INTEGER = 1024
_ESCAPE = re.compile(rb"\\(x..|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}


def binary_integer(data: bytes) -> int:
    if len(data) > _LONGEST_INTEGER:
        raise BadFile(f"it has an integer of more than {_LONGEST_INTEGER} bytes")
    return int.from_bytes(data, "little", signed=True)


def decimal(digits: bytes) -> int:
    if len(digits) > 2 * _LONGEST_INTEGER:
        raise BadFile(f"it has an integer of more than {2 * _LONGEST_INTEGER} digits")
    return digits == b"01" if digits in (b"00", b"01") else int(digits.removesuffix(b"L"))


def unquoted(literal: bytes) -> bytes:
    """The bytes of which this is Python 2's `repr`."""

    def unescaped(match: re.Match[bytes]) -> bytes:
        code = match[1]
        return bytes([int(code[1:], 16)]) if len(code) > 1 else _ESCAPED.get(code, code)

    return _ESCAPE.sub(unescaped, literal[1:-1])
