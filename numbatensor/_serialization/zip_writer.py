"""An uncompressed zip archive, written without seeking.

Unlike `zipfile`, it aligns each member so that it can be mapped, and computes checksums beside
the writing instead of before it.
"""

import struct
import zlib
from collections.abc import Iterable
from functools import partial

from .._backends.cpu.runtime.launcher import get_num_threads
from .._backends.cpu.runtime.threads import share
from .sink import Write

_ALIGNMENT = 64
_ZIP64_FROM = 0xFFFFFFFF
"""Sizes and offsets from here on go in zip64 fields."""
_THREAD_FROM = 1 << 20
_SEE_ZIP64 = 0xFFFFFFFF
_VERSION = 45  # the first with zip64
_SIZES_FOLLOW = 1 << 3
_COMMON = struct.pack("<5H", _VERSION, _SIZES_FOLLOW, 0, 0, 0x21)
"""In both headers of a member: it is stored, and dated 1980 so that saving is reproducible."""
_PADDING_ID = b"FB"  # as PyTorch labels it


def _zip64_field(*values: int) -> bytes:
    return struct.pack(f"<HH{len(values)}Q", 1, 8 * len(values), *values)


class ZipWriter:
    def __init__(self, write: Write) -> None:
        self._write = write
        self._offset = 0
        self._crc = 0
        self._directory: list[bytes] = []

    def add(self, name: str, nbytes: int, pieces: Iterable[bytes | memoryview]) -> None:
        path, start, large = name.encode(), self._offset, nbytes >= _ZIP64_FROM
        extra, unknown = (_zip64_field(0, 0), _SEE_ZIP64) if large else (b"", 0)
        header = b"PK\3\4" + _COMMON + struct.pack("<3IH", 0, unknown, unknown, len(path))
        padding = -(start + len(header) + 2 + len(path) + len(extra) + 4) % _ALIGNMENT
        extra += _PADDING_ID + struct.pack(f"<H{padding}x", padding)
        self._put(header + struct.pack("<H", len(extra)) + path + extra)

        self._crc = 0
        for piece in pieces:
            self._put_summed(piece)
        self._put(b"PK\7\x08" + struct.pack("<I2Q" if large else "<3I", self._crc, nbytes, nbytes))

        wide = [value for value in (nbytes, nbytes, start) if value >= _ZIP64_FROM]
        extra = _zip64_field(*wide) if wide else b""
        size, offset = (value if value < _ZIP64_FROM else _SEE_ZIP64 for value in (nbytes, start))
        fields = struct.pack("<3I2H10xI", self._crc, size, size, len(path), len(extra), offset)
        made_by = struct.pack("<H", _VERSION)
        self._directory.append(b"PK\1\2" + made_by + _COMMON + fields + path + extra)

    def finish(self) -> None:
        directory, start, count = b"".join(self._directory), self._offset, len(self._directory)
        self._put(directory)
        totals = count, count, len(directory), start
        zip64_end = b"PK\6\6" + struct.pack("<Q2H8x4Q", 44, _VERSION, _VERSION, *totals)
        locator = b"PK\6\7" + struct.pack("<4xQI", self._offset, 1)
        clipped = map(min, totals, (0xFFFF, 0xFFFF, _SEE_ZIP64, _SEE_ZIP64))
        self._put(zip64_end + locator + b"PK\5\6" + struct.pack("<4x2H2I2x", *clipped))

    def _put(self, data: bytes | memoryview) -> None:
        self._write(data)
        self._offset += len(data)

    def _sum(self, piece: bytes | memoryview) -> None:
        self._crc = zlib.crc32(piece, self._crc)

    def _put_summed(self, piece: bytes | memoryview) -> None:
        threads = min(2, get_num_threads()) if len(piece) >= _THREAD_FROM else 1
        share([partial(self._put, piece), partial(self._sum, piece)], threads)
