"""Read regions of a file into memory and check their CRCs, on all threads.

Large regions are cut into pieces, and neighbouring small ones are gathered into batches. A batch is
one task: one system call, and then the CRC of each piece while that is still in the cache. The CRCs
of a region's pieces are joined at the end. A compressed region is one task, since it cannot be cut.
"""

import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from .._backends.cpu.runtime.launcher import get_num_threads
from .._backends.cpu.runtime.threads import share
from .._backends.interface import Storage
from .crc import append_crc
from .input_file import InputFile
from .limits import BadFile, quoted
from .raw import host_bytes

MIN_BATCH_BYTES = 512 << 10
"""A smaller batch would not repay the waking of a thread."""
MAX_BATCH_BYTES = 8 << 20
"""Large enough that threads seldom wait for the same huge page to be cleared."""
_BATCHES_PER_THREAD = 2
_MAX_BATCH_PIECES = 500
"""With a gap before each, they stay within the 1,024 buffers that one system call takes."""
_MAX_GAP_BYTES = 4096
"""A gap up to this size, such as a zip member's header, is read through to save a system call."""
_INFLATE_STEP_BYTES = 256 << 10


class Region(NamedTuple):
    """Where a file keeps the bytes of one storage, or of one member of an archive."""

    offset: int
    nbytes: int
    name: str = ""
    crc: int = 0
    """0 if there is none: only zip archives have them, and PyTorch can be told to write 0."""
    deflated_bytes: int | None = None
    """How many bytes it takes in the file, if it is compressed."""

    @property
    def file_bytes(self) -> int:
        return self.nbytes if self.deflated_bytes is None else self.deflated_bytes


class _Piece:
    """A stretch of the file, the memory that it goes to, and its CRC once that is known."""

    __slots__ = ("crc", "needs_crc", "offset", "target")

    def __init__(self, offset: int, target: memoryview, needs_crc: bool) -> None:
        self.offset = offset
        self.target = target
        self.needs_crc = needs_crc
        self.crc = 0


def read_regions(file: InputFile, reads: list[tuple[Region, Storage]]) -> None:
    """Fill each storage from its region. It raises if a CRC is wrong or the file has changed."""
    total = sum(region.nbytes for region, _ in reads)
    threads = max(1, min(get_num_threads(), total // MIN_BATCH_BYTES))
    batch_bytes = _choose_batch_bytes(total, threads)
    inflations: list[Callable[[], None]] = []
    stored: list[tuple[Region, list[_Piece]]] = []
    for region, storage in sorted(reads, key=lambda read: read[0].offset):
        if region.deflated_bytes is None:
            stored.append((region, _cut_into_pieces(region, storage, batch_bytes)))
        else:
            target = host_bytes(storage.address, region.nbytes, storage)
            inflations.append(partial(_inflate, file, region, target))
    batches = list(_gather_batches([each for _, pieces in stored for each in pieces], batch_bytes))

    try:
        if file.is_concurrent:
            tasks = inflations + [partial(_read_and_sum, file, batch) for batch in batches]
        else:  # a file object has one position, and may belong to the caller's thread
            for inflate in inflations:
                inflate()
            for batch in batches:
                _read_batch(file, batch)
            tasks = [partial(_sum_batch, batch) for batch in batches]
        if tasks:
            share(tasks, min(threads, len(tasks)))
    except BadFile:
        file.check_unchanged()  # which would be the better explanation
        raise
    file.check_unchanged()

    for region, pieces in stored:
        if region.crc:
            crc = 0
            for piece in pieces:
                crc = append_crc(crc, piece.crc, len(piece.target))
            _check_crc(region, crc)


def _choose_batch_bytes(total: int, threads: int) -> int:
    """A power of two, for which CRCs are quickest to join."""
    even_share = total // (threads * _BATCHES_PER_THREAD)
    clamped = min(max(even_share, MIN_BATCH_BYTES), MAX_BATCH_BYTES)
    return 1 << (clamped.bit_length() - 1)


def _cut_into_pieces(region: Region, storage: Storage, piece_bytes: int) -> list[_Piece]:
    """Each has a view of its own, since threads must not slice one that they share."""
    pieces = []
    for start in range(0, region.nbytes, piece_bytes):
        nbytes = min(piece_bytes, region.nbytes - start)
        target = host_bytes(storage.address + start, nbytes, storage)
        pieces.append(_Piece(region.offset + start, target, region.crc != 0))
    return pieces


def _gather_batches(pieces: list[_Piece], batch_bytes: int) -> Iterator[list[_Piece]]:
    """Runs of pieces that follow each other closely in the file."""
    batch: list[_Piece] = []
    end = 0
    for piece in pieces:
        is_near = 0 <= piece.offset - end <= _MAX_GAP_BYTES
        end = piece.offset + len(piece.target)
        if batch:
            has_room = len(batch) < _MAX_BATCH_PIECES and end - batch[0].offset <= batch_bytes
            if not (is_near and has_room):
                yield batch
                batch = []
        batch.append(piece)
    if batch:
        yield batch


def _read_and_sum(file: InputFile, batch: list[_Piece]) -> None:
    _read_batch(file, batch)
    _sum_batch(batch)


def _read_batch(file: InputFile, batch: list[_Piece]) -> None:
    targets = []
    end = batch[0].offset
    for piece in batch:
        if piece.offset > end:
            targets.append(memoryview(bytearray(piece.offset - end)))
        targets.append(piece.target)
        end = piece.offset + len(piece.target)
    file.read_into(targets, batch[0].offset)


def _sum_batch(batch: list[_Piece]) -> None:
    for piece in batch:
        if piece.needs_crc:
            piece.crc = zlib.crc32(piece.target)


def _inflate(file: InputFile, region: Region, target: memoryview) -> None:
    """Decompress a region a step at a time, so that no more than its stated size is ever made."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    offset = region.offset
    end = offset + region.file_bytes
    filled = 0
    crc = 0
    while not inflater.eof:
        deflated: bytes | memoryview = inflater.unconsumed_tail
        if not deflated and offset < end:
            deflated = memoryview(bytearray(min(end - offset, _INFLATE_STEP_BYTES)))
            file.read_into([deflated], offset)
            offset += len(deflated)
        try:
            data = inflater.decompress(deflated, _INFLATE_STEP_BYTES)
        except zlib.error as error:
            raise _damage_error(region, str(error)) from None
        if filled + len(data) > region.nbytes:
            raise _damage_error(region, f"it inflates to more than {region.nbytes} bytes")
        if not deflated and not data:
            break
        target[filled : filled + len(data)] = data
        filled += len(data)
        crc = zlib.crc32(data, crc)
    if filled < region.nbytes:
        raise _damage_error(region, f"it inflates to {filled} bytes, where {region.nbytes} are due")
    _check_crc(region, crc)


def _check_crc(region: Region, crc: int) -> None:
    if region.crc and crc != region.crc:
        raise _damage_error(region, f"its CRC checksum is {crc:08x}, where {region.crc:08x} is due")


def _damage_error(region: Region, cause: str) -> BadFile:
    return BadFile(f"its member {quoted(region.name)} is damaged: {cause}; fetch the file again")
