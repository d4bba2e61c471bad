"""Tell a file's format from its first bytes, and put its tensors on the right device."""

import codecs
import json
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from .._core.devices import device
from .._core.dtypes import dtype
from .._core.tensor_types import TensorType
from .._dispatch.copying import convert
from .._tensor.tensor import Tensor
from .._tensor.types import HOST_TYPES, types_on
from . import safetensors, shards
from .limits import BadFile
from .request import Move, Place, Request
from .source import Access, Source, is_path, open_source

Format = Literal["safetensors", "zip", "legacy", "tar", "index"]

_HEAD_BYTES = 512
_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
_STRANGERS = {
    b"version https://git-lfs": "a Git LFS pointer, not the data; run `git lfs pull`",
    b"/annex/objects/": "a git-annex pointer, not the data; run `git annex get`",
    b"<": "a web page, perhaps an error from a download; fetch it again",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"\x93NUMPY": "a NumPy array; use from_numpy(numpy.load(path))",
    b"\x89HDF": "in the HDF5 format, which is not supported",
    b"GGUF": "in the GGUF format, which is not supported",
    b"\x80": "a plain pickle, which torch.save did not write, or is truncated",
}


def format_of(source: Source) -> Format:
    head = bytes(source.read(source.start, min(_HEAD_BYTES, source.stop - source.start)))
    if head[6:8] == b"\0\0" and head[8:].lstrip().startswith(b"{"):
        return "safetensors"
    if head.startswith(b"PK\3\4"):
        return "zip"
    if _LEGACY_MAGIC.to_bytes(10, "little") in head[:32] or head.startswith(b"L%d" % _LEGACY_MAGIC):
        return "legacy"
    if head[257:262] == b"ustar":
        return "tar"
    if head.decode(json.detect_encoding(head), "replace").lstrip().startswith("{"):
        return "index"
    for start, verdict in _STRANGERS.items():
        if head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(start):
            raise BadFile(f"it is {verdict}")
    if len(head) <= 8:
        raise BadFile(f"it is empty or truncated, with {len(head)} bytes; fetch it again")
    raise BadFile(f"it is neither safetensors nor a checkpoint: it starts with {head[:16]!r}")


def metadata_of(source: Source) -> dict[str, str] | None:
    return safetensors.read_metadata(source) if format_of(source) == "safetensors" else None


def wants_mapping(op: str, f: Any, backend: str) -> bool:
    """What the safetensors package's `backend` means here. A file object is always read."""
    if backend not in ("mmap", "pread"):
        raise ValueError(f"{op}(): backend must be 'mmap' or 'pread', got {backend!r}")
    return backend == "mmap" and is_path(f)


def access_for(map_location: Any, mmap: bool) -> Access:
    """Tensors that go to the meta device need none of their bytes."""
    if isinstance(map_location, str | device) and device(map_location).type == "meta":
        return "skip"
    return "map" if mmap else "read"


def read(source: Source, request: Request) -> Any:
    """Whatever a file holds. The shards of an index are opened in the same way as it was."""
    if (kind := format_of(source)) != "index":
        return _read(kind, source, request)

    def read_shard(path: str) -> dict[str, Any]:
        with open_source("load", path, source.access) as shard:
            return flat_dict(_read(format_of(shard), shard, request), object)

    return shards.read(source, read_shard)


def flat_dict(found: Any, *types: type) -> dict[str, Any]:
    if not isinstance(found, dict) or not all(
        isinstance(name, str) and isinstance(value, types) for name, value in found.items()
    ):
        raise BadFile("it holds more than a flat dict of tensors; use numbatensor.load")
    return found


def _read(kind: Format, source: Source, request: Request) -> Any:
    """The readers are imported as they are needed: zipfile and tarfile are slow to import."""
    if kind == "safetensors":
        from .safetensors import read as reader
    elif kind == "zip":
        from .checkpoint_reader import read as reader
    elif kind == "legacy":
        from .legacy_reader import read as reader
    elif kind == "tar":
        from .tar_reader import read as reader
    else:
        raise BadFile("it is JSON, where tensors belong")
    value = reader(source, request)
    source.finish_reads()
    return value


def placer(map_location: Any) -> Place:
    if callable(map_location):
        return lambda location: partial(_by_function, map_location, location)
    if map_location is None or isinstance(map_location, Mapping):
        return partial(_by_table, {str(old): new for old, new in (map_location or {}).items()})
    move = _move_to(types_on(device(map_location)))
    return lambda location: move


def _move_to(ttypes: Mapping[dtype, TensorType]) -> Move | None:
    if ttypes is HOST_TYPES:
        return None
    return lambda tensor: convert(tensor, ttypes[tensor.dtype])


def _by_table(table: dict[str, Any], location: str) -> Move | None:
    if location in table:
        return _move_to(types_on(table[location]))
    if location == "cpu":
        return None
    try:
        return _move_to(types_on(location))
    except (RuntimeError, AssertionError):  # the device it was saved from is not on this machine
        return None


def _by_function(function: Any, location: str, tensor: Tensor) -> Tensor:
    shape, of = tensor.shape, tensor.dtype
    result = function(tensor, location)
    if result is None:
        move = _by_table({}, location)
        return move(tensor) if move else tensor
    is_tensor = isinstance(result, Tensor)
    if not (is_tensor and (result.shape, result.dtype) == (shape, of) and result.is_contiguous()):
        raise RuntimeError("load(): map_location must return the storage on some device, or None")
    return result
