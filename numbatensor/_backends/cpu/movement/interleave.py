"""Steps that move between a few planes and their interleaving, as from CHW to HWC and back,
or that mirror a row of pixels or the channels of each.

With the number of channels known at compile time, LLVM turns each loop into vector shuffles.
"""

from itertools import product

from numba import njit

from ...._jit.codegen.machine import KERNEL, Block, Constant, Words, elements
from ...._jit.registry import registered
from ...._planner.nest import MAX_CHANNELS
from ..loops.records import RGB

_CHANNELS = range(2, MAX_CHANNELS + 1)


@registered(lambda wanted: product(wanted.words(8), _CHANNELS))
@njit(**KERNEL)
def interleave(
    width: Constant, channels: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """Each column of the block is a plane of the source; or each row, if pixels run across."""
    out, across = elements(block[0][0], width), block[0][2] != width
    src, plane = block[1][0], block[1][1] if across else block[1][2]
    for pixel in range(columns if across else rows):
        for channel in range(channels):
            out[pixel * channels + channel] = elements(src + channel * plane, width)[pixel]
    return 0


@registered(lambda wanted: product(wanted.words(8), _CHANNELS))
@njit(**KERNEL)
def deinterleave(
    width: Constant, channels: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """Each row of the block is a plane of the destination."""
    dst, plane, _ = block[0]
    pixels = elements(block[1][0], width)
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
    out = elements(block[0][0], width)
    pixels = elements(block[1][0], width)
    for pixel in range(rows if block[1][1] < 0 else 0):
        for channel in range(channels):
            out[pixel * channels + channel] = pixels[channel - pixel * channels]
    for pixel in range(0 if block[1][1] < 0 else rows):
        for channel in range(channels):
            out[pixel * channels + channel] = pixels[pixel * channels - channel]
    return 0


@registered(lambda wanted: product((1, 2, 4, 8), _CHANNELS), ops=["cat"])
@njit(**KERNEL)
def interleave_inputs(
    width: Constant, channels: Constant, dst: int, planes: Words, first: int, count: int
) -> int:
    """For `cat`, where each plane is a tensor of its own."""
    out = elements(dst, width)
    starts = planes[0], planes[1], planes[min(2, channels - 1)], planes[channels - 1]
    for pixel in range(count):
        for channel in range(channels):
            out[pixel * channels + channel] = elements(starts[channel], width)[first + pixel]
    return 0
