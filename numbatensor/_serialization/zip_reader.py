"""The members of a checkpoint's zip archive. Stored ones are read or mapped where they lie."""

import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from .._backends.interface import Storage
from .._tensor.types import HOST
from .limits import MAX_HEADER_BYTES, MAX_INFLATION, BadFile, quoted
from .raw import host_bytes
from .regions import Region, read_regions
from .source import Source

_LOCAL_HEADER = struct.Struct("<4s22xHH")  # the signature, and the lengths of the name and extras
_ENCRYPTED = 1
_STRANGERS = {
    "/.data/extern_modules": "a torch.package, which is a program and not a checkpoint",
    "/archive_format": "a program from torch.export, and not a checkpoint",
    "/model.json": "a TorchScript program from before PyTorch 1.3",
    ".npy": "NumPy's arrays; use numpy.load",
}


def _stranger(members: list[zipfile.ZipInfo]) -> str:
    for ending, verdict in _STRANGERS.items():
        if any(member.filename.endswith(ending) for member in members):
            return verdict
    return "not a PyTorch checkpoint; if it holds one, unpack it"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except (zipfile.BadZipFile, struct.error, EOFError, RuntimeError, ValueError) as e:
        raise BadFile(f"its zip archive is truncated or damaged ({e}); fetch it again") from None


class _Archive(zipfile.ZipFile):
    """It owns no file, and its finaliser is a C function: Python would swallow a Ctrl-C there."""

    __del__ = staticmethod(int)  # type: ignore[assignment]


class ZipReader:
    """Members go by their names inside the one folder that holds the pickle."""

    def __init__(self, source: Source) -> None:
        self._source = source
        with _explained():
            archive = _Archive(source.file)
        members = sorted(archive.infolist(), key=lambda member: member.header_offset)
        pickles = [each.filename for each in members if each.filename.endswith("/data.pkl")]
        if not pickles:
            raise BadFile(f"it is a zip archive without a data.pkl: {_stranger(members)}")
        folder = min(pickles, key=len).removesuffix("data.pkl")
        limits = [member.header_offset for member in members[1:]] + [source.stop]
        self._members = {
            member.filename.removeprefix(folder): (member, limit)
            for member, limit in zip(members, limits)
            if member.filename.startswith(folder)
        }
        inflated = sum(member.file_size for member in members if member.compress_type)
        if inflated > MAX_INFLATION * (source.stop - source.start):
            raise BadFile(
                f"it would inflate to {inflated} bytes, over {MAX_INFLATION} times its size; "
                "if you trust it, pack it again without compression"
            )

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def read(self, name: str) -> bytes:
        """A small member, checked against its CRC."""
        region = self._find(name)
        if region.nbytes > MAX_HEADER_BYTES:
            raise BadFile(
                f"its {name} has {region.nbytes} bytes, and the limit is {MAX_HEADER_BYTES}"
            )
        storage = HOST.allocate(region.nbytes)
        read_regions(self._source.input, [(region, storage)])
        return bytes(host_bytes(storage.address, region.nbytes, storage))

    def storage(self, name: str, nbytes: int) -> Storage:
        region = self._find(name)
        if region.nbytes != nbytes:
            raise BadFile(f"{quoted(name)} has {region.nbytes} bytes, where {nbytes} are due")
        return self._source.storage(region)

    def _find(self, name: str) -> Region:
        """Where a member's bytes are, which no other member shares."""
        if name not in self._members:
            raise BadFile(f"its archive lacks the member {quoted(name)}")
        member, limit = self._members[name]
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (0, zipfile.ZIP_DEFLATED):
            raise BadFile(f"{quoted(name)} is encrypted, or compressed other than by deflate")
        header = self._source.read(member.header_offset, _LOCAL_HEADER.size)
        signature, name_bytes, extra_bytes = _LOCAL_HEADER.unpack(header)
        offset = member.header_offset + _LOCAL_HEADER.size + name_bytes + extra_bytes
        deflated_bytes = member.compress_size if member.compress_type else None
        region = Region(offset, member.file_size, member.filename, member.CRC, deflated_bytes)
        if signature != b"PK\3\4" or offset + region.file_bytes > limit:
            raise BadFile(f"{quoted(name)} is misplaced, or overlaps the member after it")
        self._source.check(offset, region.file_bytes)
        return region
