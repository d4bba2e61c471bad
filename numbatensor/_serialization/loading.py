"""Tell a file's format from its first bytes, and put its tensors on the right device."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from .._core.devices import device
from .._dispatch.copying import convert
from .._tensor.tensor import Tensor
from .._tensor.types import types_on
from . import safetensors
from .limits import BadFile
from .source import Source

_HEAD_BYTES = 512
_OLD_MAGIC = (0x1950A86A20F9469CFC6C).to_bytes(10, "little")
_STRANGERS = {
    b"version https://git-lfs": "a Git LFS pointer, not the data; run `git lfs pull`",
    b"/annex/objects/": "a git-annex pointer, not the data; run `git annex get`",
    b"<": "a web page, perhaps an error from a download; fetch it again",
    b"{": "JSON, perhaps the index of a sharded checkpoint; load the files that it names",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"\x93NUMPY": "a NumPy array; use from_numpy(numpy.load(path))",
    b"GGUF": "in the GGUF format, which is not supported",
    b"\x80": "a plain pickle, which could run code; if you trust it, use pickle.load",
}


def is_checkpoint(source: Source) -> bool:
    """True for a zip checkpoint and False for safetensors. Anything else raises."""
    head = bytes(source.read(source.start, min(_HEAD_BYTES, source.stop - source.start)))
    if head[6:8] == b"\0\0" and head[8:].lstrip().startswith(b"{"):
        return False
    if head.startswith(b"PK\3\4"):
        return True
    if _OLD_MAGIC in head[:32] or head[257:262] == b"ustar":
        raise BadFile(
            "it is in PyTorch's old format, from before zip checkpoints, or is a tar archive; "
            "load it with PyTorch and save it again"
        )
    for start, verdict in _STRANGERS.items():
        if head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(start):
            raise BadFile(f"it is {verdict}")
    if len(head) <= 8:
        raise BadFile(f"it is empty or truncated, with {len(head)} bytes; fetch it again")
    raise BadFile(f"it is neither safetensors nor a zip checkpoint: it starts with {head[:16]!r}")


def read(source: Source, map_location: Any, encoding: str = "utf-8") -> Any:
    place = _placer(map_location)
    if not is_checkpoint(source):
        return {name: place(tensor, "cpu") for name, tensor in safetensors.read(source).items()}
    from . import checkpoint_reader  # with zipfile, which is slow to import

    return checkpoint_reader.read(source, place, encoding)


def _placer(map_location: Any) -> Callable[[Tensor, str], Tensor]:
    if callable(map_location):
        return partial(_by_function, map_location)
    if map_location is None or isinstance(map_location, Mapping):
        return partial(_by_table, {str(old): new for old, new in (map_location or {}).items()})
    ttypes = types_on(device(map_location))
    return lambda tensor, location: convert(tensor, ttypes[tensor.dtype])


def _by_table(table: dict[str, Any], tensor: Tensor, location: str) -> Tensor:
    if location in table:
        return convert(tensor, types_on(table[location])[tensor.dtype])
    if location == "cpu":
        return tensor
    try:
        ttypes = types_on(location)
    except (RuntimeError, AssertionError):  # the device it was saved from is not on this machine
        return tensor
    return convert(tensor, ttypes[tensor.dtype])


def _by_function(function: Any, tensor: Tensor, location: str) -> Tensor:
    shape, of = tensor.shape, tensor.dtype
    result = function(tensor, location)
    if result is None:
        return _by_table({}, tensor, location)
    is_tensor = isinstance(result, Tensor)
    if not (is_tensor and (result.shape, result.dtype) == (shape, of) and result.is_contiguous()):
        raise RuntimeError("load(): map_location must return the storage on some device, or None")
    return result
