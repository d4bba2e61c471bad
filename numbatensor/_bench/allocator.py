"""The C allocator as a long-running server has it, which is where PyTorch and NumPy get memory."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4
_NEVER = -1


def keep_warm() -> bool:
    """Have glibc keep freed memory, so that no result waits for fresh pages. Say if it will."""
    if platform.libc_ver()[0] != "glibc":
        return False
    settings = (_M_TRIM_THRESHOLD, _NEVER), (_M_TOP_PAD, 256 << 20), (_M_MMAP_MAX, 0)
    mallopt = ctypes.CDLL(None).mallopt
    return all(mallopt(*setting) for setting in settings)
