"""What this process may use of the machine: cores and cache."""

import math
import os
from contextlib import suppress
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
_CACHES = Path("/sys/devices/system/cpu/cpu0/cache")
_USUAL_CACHE_BYTES = 16 << 20


def usable_cores() -> int:
    """The cores in the affinity mask, or fewer where a container has a CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # no such file, or no limit
            quota, period = map(int, " ".join((_CGROUP / f).read_text() for f in files).split())
            if quota > 0:
                return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def cache_bytes() -> int:
    """The size of the last-level cache."""
    with suppress(OSError, ValueError):
        sizes = (path.read_text().strip() for path in _CACHES.glob("index*/size"))
        return max(int(size.removesuffix("K")) for size in sizes) << 10
    return _USUAL_CACHE_BYTES
