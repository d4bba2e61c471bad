"""PyTorch's first format, in which torchvision's early weights are still served.

It is a tar archive. The members `storages` and `tensors` each have a pickled count, and then for
each item a pickled description and raw fields. The member `pickle` refers to those by their keys.
"""

import struct
import tarfile
from functools import partial
from typing import Any

from .._backends.interface import Storage
from .._core.layout import MAX_DIMS
from .._tensor.tensor import Tensor
from .checks import expect, sequence, text
from .legacy_reader import read_length
from .limits import BadFile
from .regions import Region
from .request import Request
from .source import Source
from .tensors import Tensors, storage_dtype
from .unpickler import Unpickler

_MEMBERS = "storages", "tensors", "pickle"
_MAX_INDEX_BYTES = 1 << 15
_WORD = 8


def read(source: Source, request: Request) -> Any:
    storages, views, value = _offsets(source)
    tensors = Tensors(source, request.place)
    unpickler = Unpickler(request, tensors)
    found: dict[int, Tensor] = {}

    def fetch(identity: Any) -> Any:
        if type(identity) is tuple:  # a module's class, with its source code
            return identity[0]
        return found[identity if type(identity) is int else int(text(identity)[:30])]

    try:
        count, offset = unpickler.load(source, storages)
        for _ in range(expect(count, int)):
            description, offset = unpickler.load(source, offset)
            key, location, cls = sequence(description)
            length = read_length(source, offset)
            read = partial(_storage, source, offset + _WORD)
            flat = tensors.storage(str(offset), storage_dtype(cls), length, location, read)
            found[expect(key, int)], offset = flat, offset + _WORD + flat.nbytes
        for key, whole, start, length in map(sequence, sequence(unpickler.load(source, offset)[0])):
            found[expect(key, int)] = tensors.part(found[expect(whole, int)], start, length)

        count, offset = unpickler.load(source, views)
        for _ in range(expect(count, int)):
            description, offset = unpickler.load(source, offset)
            key, storage, _ = sequence(description)
            *view, offset = _view(source, offset)
            found[expect(key, int)] = tensors.before_scalars(found[expect(storage, int)], *view)
    except BadFile:
        raise
    except (KeyError, ValueError) as error:
        raise BadFile(f"its list of storages or of tensors is damaged: {error!r}") from None
    return unpickler.load(source, value, fetch)[0]


def _storage(source: Source, offset: int, nbytes: int) -> Storage:
    return source.storage(Region(offset, nbytes))


def _view(source: Source, offset: int) -> tuple[int, list[int], list[int], Any]:
    """A tensor's offset in its storage, its shape and its strides; and where those end."""
    ndim = read_length(source, offset) & 0xFFFFFFFF  # the upper half was left uninitialised
    if ndim > MAX_DIMS:
        raise BadFile(f"a tensor has {ndim} dimensions, and the limit is {MAX_DIMS}")
    form = struct.Struct(f"<{2 * ndim + 1}q")
    *sizes, start = form.unpack(source.read(offset + _WORD, form.size))
    return start, sizes[:ndim], sizes[ndim:], offset + _WORD + form.size


class _Headers:
    """The file as `tarfile` sees it. That would read as much as a damaged header told it to."""

    def __init__(self, source: Source) -> None:
        self._source, self._offset, self._allowance = source, source.start, _MAX_INDEX_BYTES

    def tell(self) -> int:
        return self._offset

    def seek(self, offset: int) -> None:
        self._offset = offset

    def read(self, nbytes: int) -> bytes:
        self._allowance -= nbytes
        if nbytes < 0 or self._allowance < 0:
            raise BadFile("it is a tar archive of other things than one checkpoint; unpack it")
        self._offset += nbytes
        return bytes(self._source.read(self._offset - nbytes, nbytes))


def _offsets(source: Source) -> list[int]:
    headers: Any = _Headers(source)
    try:
        with tarfile.TarFile(fileobj=headers) as archive:
            offsets = {member.name: member.offset_data for member in archive}
    except BadFile:
        raise
    except (tarfile.TarError, ValueError, IndexError) as error:
        raise BadFile(
            f"its tar archive is truncated or damaged ({error}); fetch it again"
        ) from None
    if missing := [name for name in _MEMBERS if name not in offsets]:
        raise BadFile(
            f"it is a tar archive without the member {missing[0]!r}, so it is damaged or is not "
            "a checkpoint; if it holds one, unpack it"
        )
    return [offsets[name] for name in _MEMBERS]
