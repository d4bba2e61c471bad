"""Steps that move between a few planes and their interleaving, as from CHW to HWC and back,
or that mirror a row of pixels or the channels of each.

With the number of channels known at compile time, LLVM turns each loop into vector shuffles.
"""

from itertools import product

from numba import njit

from ...._jit.codegen.machine import KERNEL, Block, Constant, Words, elements, windows_of
from ...._jit.registry import registered
from ...._planner.nest import MAX_CHANNELS
from ..loops.records import RGB
from .copy_plan import CopyWindows

_CHANNELS = range(2, MAX_CHANNELS + 1)


@registered(lambda wanted: product(wanted.words(8), _CHANNELS))
@njit(**KERNEL)
def interleave(
    width: Constant, channels: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """The planes of the source are the block's columns; or its rows, if its columns are pixels."""
    windows = windows_of(CopyWindows, block)
    dst, _, dst_column = windows.out
    src, src_row, src_column = windows.source
    out = elements(dst, width)
    pixels, plane = (rows, src_column) if dst_column == width else (columns, src_row)
    for pixel in range(pixels):
        for channel in range(channels):
            out[pixel * channels + channel] = elements(src + channel * plane, width)[pixel]
    return 0


@registered(lambda wanted: product(wanted.words(8), _CHANNELS))
@njit(**KERNEL)
def deinterleave(
    width: Constant, channels: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """Each row of the block is a plane of the destination."""
    windows = windows_of(CopyWindows, block)
    dst, plane, _ = windows.out
    src, _, _ = windows.source
    pixels = elements(src, width)
    for pixel in range(columns):
        for channel in range(channels):
            elements(dst + channel * plane, width)[pixel] = pixels[pixel * channels + channel]
    return 0


@registered(lambda wanted: product(wanted.words(8), [RGB]))
@njit(**KERNEL)
def mirror(
    width: Constant, channels: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """Each row of the block is a pixel. The source's run backward, or else their channels do."""
    windows = windows_of(CopyWindows, block)
    dst, _, _ = windows.out
    src, src_row, _ = windows.source
    out, pixels = elements(dst, width), elements(src, width)
    for pixel in range(rows if src_row < 0 else 0):
        for channel in range(channels):
            out[pixel * channels + channel] = pixels[channel - pixel * channels]
    for pixel in range(0 if src_row < 0 else rows):
        for channel in range(channels):
            out[pixel * channels + channel] = pixels[pixel * channels - channel]
    return 0


@registered(lambda wanted: product((1, 2, 4, 8), _CHANNELS), ops=["cat"])
@njit(**KERNEL)
def interleave_inputs(
    width: Constant, channels: Constant, dst: int, planes: Words, first: int, count: int
) -> int:
    """Interleave the inputs of a `cat`, which are a plane each."""
    out = elements(dst, width)
    starts = planes[0], planes[1], planes[min(2, channels - 1)], planes[channels - 1]
    for pixel in range(count):
        for channel in range(channels):
            out[pixel * channels + channel] = elements(starts[channel], width)[first + pixel]
    return 0
