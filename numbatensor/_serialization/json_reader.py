"""The JSON of a safetensors header, or of the index of a sharded checkpoint."""

import json
from typing import Any

import numpy as np

from .limits import MAX_NESTING, BadFile, quoted

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def parse(data: bytearray, encoding: str, what: str) -> Any:
    try:
        text = data.decode(encoding)
        if _depth(text.encode()) <= MAX_NESTING:
            return json.loads(text, object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise BadFile(f"its {what} is not valid JSON: {error}") from None
    raise BadFile(f"its {what} is nested more than {MAX_NESTING} deep")


def _depth(text: bytes) -> int:
    """Measured before parsing, because the parser recurses on the C stack."""
    marks = text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    codes = np.frombuffer(marks, np.uint8)
    is_quote = codes == ord('"')
    brackets = codes[~(is_quote | np.logical_xor.accumulate(is_quote))]
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    return int(np.cumsum(opens.view(np.int8) * 2 - 1, dtype=np.int32).max(initial=0))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key {quoted(key)} appears twice")
        result[key] = value
    return result
