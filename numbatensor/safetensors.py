"""Safetensors files, with the functions of `safetensors.torch`. It does not need that package."""

import io as _io
import typing as _typing
from collections.abc import Mapping as _Mapping

from ._core.devices import DeviceLike as _DeviceLike
from ._serialization import loading as _loading
from ._serialization import safetensors as _format
from ._serialization.api import FileLike as _FileLike
from ._serialization.limits import BadFile as _BadFile
from ._serialization.source import opened as _opened
from ._tensor.tensor import Tensor as _Tensor

__all__ = ["load", "load_file", "load_metadata", "save", "save_file"]


def load_file(
    filename: _FileLike,
    device: _DeviceLike = "cpu",
    *,
    backend: _typing.Literal["mmap", "pread"] = "mmap",
) -> dict[str, _Tensor]:
    """The tensors of a safetensors file, or of a zip checkpoint that holds a flat dict of them.

    A path is mapped: bytes are read when they are used, and released when their tensor is dropped.
    Writes to the tensors never reach the file. `backend="pread"` reads it all at once instead.
    """
    if backend not in ("mmap", "pread"):
        raise ValueError(f"load_file(): backend must be 'mmap' or 'pread', got {backend!r}")
    mapped = backend == "mmap" and not hasattr(filename, "read")
    return _read("load_file", filename, device, mapped)


def load(data: bytes) -> dict[str, _Tensor]:
    """The tensors in the bytes of a safetensors file."""
    return _read("load", _io.BytesIO(data), "cpu", mapped=False)


def _read(op: str, file: _FileLike, device: _DeviceLike, mapped: bool) -> dict[str, _Tensor]:
    with _opened(op, file, mapped) as source:
        found = _loading.read(source, device)
        if not isinstance(found, dict) or not all(
            isinstance(name, str) and isinstance(value, _Tensor) for name, value in found.items()
        ):
            raise _BadFile("it holds more than a flat dict of tensors; use numbatensor.load")
        return found


def load_metadata(filename: _FileLike) -> dict[str, str]:
    """The metadata of a file, empty if it has none. Only the header is read."""
    with _opened("load_metadata", filename, mapped=False) as source:
        return {} if _loading.is_checkpoint(source) else _format.read_metadata(source)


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
