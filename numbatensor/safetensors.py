"""Safetensors files, with the functions of `safetensors.torch`. It does not need that package."""

import io as _io
import typing as _typing
from collections.abc import Mapping as _Mapping

from ._core.devices import DeviceLike as _DeviceLike
from ._serialization import loading as _loading
from ._serialization import safetensors as _format
from ._serialization.api import FileLike as _FileLike
from ._serialization.handle import safe_open
from ._serialization.request import Request as _Request
from ._serialization.source import Access as _Access
from ._serialization.source import opened as _opened
from ._tensor.tensor import Tensor as _Tensor

__all__ = ["load", "load_file", "load_metadata", "safe_open", "save", "save_file"]
safe_open.__module__ = __name__


def load_file(
    filename: _FileLike,
    device: _DeviceLike = "cpu",
    *,
    backend: _typing.Literal["mmap", "pread"] = "pread",
) -> dict[str, _Tensor]:
    """The tensors of a safetensors file, or of anything else that holds a flat dict of them.

    The file is read, so the tensors no longer depend on it. `backend="mmap"` maps a path instead:
    bytes are fetched when they are used, and released when their tensor is dropped, so the file
    must not be overwritten meanwhile. Writes to the tensors never reach the file.
    """
    maps = _loading.wants_mapping("load_file", filename, backend)
    return _read("load_file", filename, device, "map" if maps else "read")


def load(data: bytes) -> dict[str, _Tensor]:
    """The tensors in the bytes of a safetensors file."""
    return _read("load", _io.BytesIO(data), "cpu", "read")


def _read(op: str, f: _FileLike, device: _DeviceLike, access: _Access) -> dict[str, _Tensor]:
    request = _Request(_loading.placer(device))
    with _opened(op, f, access) as source:
        return _loading.flat_dict(_loading.read(source, request), _Tensor)


def load_metadata(filename: _FileLike) -> dict[str, str]:
    """The metadata of a file, empty if it has none. Only the header is read."""
    with _opened("load_metadata", filename, "skip") as source:
        return _loading.metadata_of(source) or {}


def save_file(
    tensors: _Mapping[str, _Tensor], filename: _FileLike, metadata: _Mapping[str, str] | None = None
) -> None:
    """Write tensors of any strides. A path is replaced only once the new file is complete.

    The format has no views, so tensors that share memory are each written in full.
    """
    _format.write("save_file", tensors, filename, metadata)


def save(tensors: _Mapping[str, _Tensor], metadata: _Mapping[str, str] | None = None) -> bytes:
    """The bytes that `save_file` would write."""
    buffer = _io.BytesIO()
    _format.write("save", tensors, buffer, metadata)
    return buffer.getvalue()
