"""The C functions that kernels call. LLVM aborts the process if it links code that lacks one."""

import ctypes
import struct
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import llvmlite.binding as llvm


def _define(name: str, function: Any) -> None:
    llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


if sys.platform == "win32":
    _define("sched_yield", ctypes.windll.kernel32.SwitchToThread)
    _define("hypotf", ctypes.cdll.ucrtbase._hypotf)


def resolve(code: bytes) -> None:
    """Make an object file ready to be linked, or raise."""
    names = undefined(code)
    if sys.platform == "win32":
        # A process has several C runtimes. Numba chooses this one, and LLVM the first it finds.
        for name in names:
            if function := getattr(ctypes.cdll.ucrtbase, name, None):
                _define(name, function)
    require(names)


def require(names: Iterable[str]) -> None:
    """LLVM sees the process's libraries only once an execution engine exists."""
    if missing := [name for name in names if not llvm.address_of_symbol(name)]:
        raise RuntimeError(
            f"a kernel needs the C function {', '.join(missing)}, which no library of this "
            f"process has: the operation cannot run on this system ({sys.platform})"
        )


def undefined(code: bytes) -> list[str]:
    """What an object file imports. Its IR would not show the calls that LLVM itself adds."""
    is_elf = code.startswith(b"\x7fELF")  # llvmlite makes these on Windows too
    starts = _undefined_in_elf(code) if is_elf else _undefined_in_mach_o(code)
    names = [code[start : code.index(0, start)].decode() for start in starts]
    return [name for name in names if name != "_GLOBAL_OFFSET_TABLE_"]


def _undefined_in_elf(code: bytes) -> Iterator[int]:
    start, count = struct.unpack_from("=Q12xH", code, 0x28)
    sections = list(struct.iter_unpack("=4xI16xQQI20x", code[start : start + 64 * count]))
    for section_type, offset, size, strings in sections:
        if section_type == 2:  # SHT_SYMTAB
            for name, section in struct.iter_unpack("=I2xH16x", code[offset : offset + size]):
                if name and not section:
                    yield sections[strings][1] + name


def _undefined_in_mach_o(code: bytes) -> Iterator[int]:
    command = 32
    while struct.unpack_from("=I", code, command)[0] != 2:  # LC_SYMTAB
        command += struct.unpack_from("=4xI", code, command)[0]
    offset, count, strings = struct.unpack_from("=8x3I", code, command)
    for name, section in struct.iter_unpack("=IxB10x", code[offset : offset + 16 * count]):
        if not section:
            yield strings + name + 1  # after the underscore
