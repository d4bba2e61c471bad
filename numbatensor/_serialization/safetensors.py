"""The safetensors format: the length of a JSON header, the header, and then the tensors' bytes."""

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._core import dtypes
from .._core.arguments import Ints
from .._core.layout import MAX_INT64, row_major
from .._ops.sparse.barrier import refuse_sparse
from .._tensor.tensor import Tensor
from .._tensor.types import HOST_TYPES
from . import json_reader
from .inert import Inert
from .limits import MAX_HEADER_BYTES, BadFile, counts, quoted
from .regions import Region
from .request import Request
from .sink import created, pieces
from .source import Source, tensor_in

_DTYPES = {
    "U64": dtypes.uint64,
    "I64": dtypes.int64,
    "F64": dtypes.float64,
    "C64": dtypes.complex64,
    "F32": dtypes.float32,
    "U32": dtypes.uint32,
    "I32": dtypes.int32,
    "BF16": dtypes.bfloat16,
    "F16": dtypes.float16,
    "U16": dtypes.uint16,
    "I16": dtypes.int16,
    "F8_E5M2FNUZ": dtypes.float8_e5m2fnuz,
    "F8_E4M3FNUZ": dtypes.float8_e4m3fnuz,
    "F8_E8M0": dtypes.float8_e8m0fnu,
    "F8_E4M3": dtypes.float8_e4m3fn,
    "F8_E5M2": dtypes.float8_e5m2,
    "I8": dtypes.int8,
    "U8": dtypes.uint8,
    "BOOL": dtypes.bool_,
}
"""In the order of writing. The widest come first, which aligns every tensor without gaps."""
CODES = {of: name for name, of in _DTYPES.items()}
_RANKS = {of: rank for rank, of in enumerate(CODES)}
_METADATA = "__metadata__"
_PREFIX_BYTES = 8
_PACKED_BITS = {"F4": 4, "F6_E2M3": 6, "F6_E3M2": 6}
"""The dtypes that we lack. An inert tensor of one holds its bytes and its shape."""


class _Entry(NamedTuple):
    start: int
    stop: int
    name: str
    code: str
    shape: Ints


def read_metadata(source: Source) -> dict[str, str] | None:
    return _read_header(source)[1]


def read(source: Source, request: Request) -> dict[str, Any]:
    """The tensors, in the order of their bytes."""
    header, _, base = _read_header(source)
    entries = sorted([_entry(name, fields) for name, fields in header.items()])
    end = 0
    for entry in entries:
        if entry.start != end:
            raise BadFile(
                f"the tensor {quoted(entry.name)} starts at byte {entry.start} and not {end}: "
                "tensors may neither overlap nor leave gaps"
            )
        end = entry.stop
    if base + end != source.stop:
        fault = "is truncated" if base + end > source.stop else "has bytes after its last tensor"
        raise BadFile(
            f"it {fault}: its header lists {end} bytes of data, and there are "
            f"{source.stop - base}; fetch it again"
        )
    return {entry.name: _tensor(source, base, entry, request) for entry in entries}


def _tensor(source: Source, base: int, entry: _Entry, request: Request) -> Tensor | Inert:
    start, stop, name, code, shape = entry
    if code in _PACKED_BITS:
        kind = f"safetensors.{code}"
        request.admit(kind, f"the tensor {quoted(name)} is {code}, a dtype that numbatensor lacks")
        packed = entry._replace(code="U8", shape=(stop - start,))
        return Inert(kind, (_tensor(source, base, packed, request), shape))
    storage = source.storage(Region(base + start, stop - start))
    tensor = tensor_in(storage, storage.address, row_major(shape), HOST_TYPES[_DTYPES[code]])
    if move := request.place("cpu"):
        source.finish_reads()
        return move(tensor)
    return tensor


def _read_header(source: Source) -> tuple[dict[str, Any], dict[str, str] | None, int]:
    """The tensors' descriptions, the metadata, and the offset of the data."""
    length = int.from_bytes(source.read(source.start, _PREFIX_BYTES), "little")
    if length > MAX_HEADER_BYTES:
        raise BadFile(f"its header claims {length} bytes, and the limit is {MAX_HEADER_BYTES}")
    header = json_reader.parse(source.read(source.start + _PREFIX_BYTES, length), "utf-8", "header")
    metadata = header.pop(_METADATA, None)
    if metadata is not None and not maps_strings(metadata):
        raise BadFile("its metadata must map strings to strings")
    return header, metadata, source.start + _PREFIX_BYTES + length


def maps_strings(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(each, str) for each in (*value, *value.values())
    )


def _entry(name: str, fields: Any) -> _Entry:
    try:
        if not isinstance(fields, dict):
            raise BadFile("it must have a dtype, a shape and data_offsets")
        code = fields.get("dtype")
        if not isinstance(code, str) or not (code in _DTYPES or code in _PACKED_BITS):
            raise BadFile(f"the dtype {quoted(code)} is not one of {', '.join(_DTYPES)}")
        bits = _PACKED_BITS.get(code) or 8 * _DTYPES[code].itemsize
        shape = counts(fields.get("shape"), "its shape")
        offsets = counts(fields.get("data_offsets"), "its data_offsets")
        if math.prod(filter(None, shape)) * max(1, bits // 8) > MAX_INT64:
            raise BadFile(f"the shape {list(shape)} overflows 64 bits")
        if len(offsets) != 2 or 8 * (offsets[1] - offsets[0]) != math.prod(shape) * bits:
            raise BadFile(f"data_offsets {list(offsets)} do not fit {code} of shape {list(shape)}")
    except BadFile as error:
        raise BadFile(f"in the tensor {quoted(name)}, {error}") from None
    return _Entry(offsets[0], offsets[1], name, code, shape)


def write(
    op: str, tensors: Mapping[str, Tensor], f: Any, metadata: Mapping[str, str] | None
) -> None:
    _check_contents(op, tensors, metadata)
    ordered = sorted(tensors.items(), key=lambda item: (_RANKS[item[1].dtype], item[0]))
    header: dict[str, Any] = {} if metadata is None else {_METADATA: dict(metadata)}
    end = 0
    for name, tensor in ordered:
        start, end = end, end + tensor.nbytes
        code, shape = CODES[tensor.dtype], tensor._layout.shape
        header[name] = {"dtype": code, "shape": shape, "data_offsets": (start, end)}
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
    text += b" " * (-len(text) % _PREFIX_BYTES)
    if len(text) > MAX_HEADER_BYTES:
        raise ValueError(
            f"{op}(): the header needs {len(text)} bytes, and the limit is {MAX_HEADER_BYTES}; "
            "use several files"
        )
    with created(op, f, nbytes=_PREFIX_BYTES + len(text) + end) as put:
        put(len(text).to_bytes(_PREFIX_BYTES, "little") + text)
        for _, tensor in ordered:
            for piece in pieces(tensor):
                put(piece)


def _check_contents(op: str, tensors: object, metadata: object) -> None:
    if not isinstance(tensors, Mapping):
        raise ValueError(f"{op}(): expected a dict of tensors, got {type(tensors).__name__}")
    if metadata is not None and not maps_strings(metadata):
        raise TypeError(f"{op}(): metadata must map strings to strings, got {metadata!r}")
    for name, tensor in tensors.items():
        if not isinstance(name, str) or name == _METADATA:
            raise ValueError(f"{op}(): a name must be a string but {_METADATA!r}, got {name!r}")
        if not isinstance(tensor, Tensor):
            raise ValueError(
                f"{op}(): {name!r} is a {type(tensor).__name__}, and safetensors holds only "
                "tensors; numbatensor.save takes nested data"
            )
        if tensor.is_sparse:
            refuse_sparse(op)
        if tensor.dtype not in CODES:
            raise ValueError(
                f"{op}(): {name!r} is {tensor.dtype}, which safetensors lacks; "
                "cast it, or use numbatensor.save"
            )
