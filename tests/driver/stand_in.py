"""Build `libcuda.c`, and put it in the driver's place for this process and those that it starts.

| variable | meaning |
| --- | --- |
| `STAND_IN_GPUS` | their compute capabilities, such as `80 90` |
| `STAND_IN_VERSION` | the CUDA version that the driver supports, such as `12080` |
"""

import ctypes
import os
import subprocess
from pathlib import Path


def build(folder):
    """The variables that make a process load it."""
    source, library = Path(__file__).with_name("libcuda.c"), Path(folder, "libcuda.so.1")
    flags = "-shared", "-fPIC", "-Wall", "-Werror", f"-Wl,-soname,{library.name}"
    subprocess.run(["cc", *flags, source, "-o", library, "-ldl", "-pthread"], check=True)
    search = filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])
    return {"LD_LIBRARY_PATH": os.pathsep.join(search)}


class StandIn:
    """The loaded library. Once it is loaded by its path, a search by its name finds it too."""

    def __init__(self, folder):
        self._library = library = ctypes.CDLL(str(Path(folder, "libcuda.so.1")))
        library.allocated_bytes.restype = ctypes.c_size_t
        self.allocated_bytes, self.context_depth = library.allocated_bytes, library.context_depth

    def calls(self):
        """The launches and waits since this was last called."""
        journal = (ctypes.c_char * (1 << 16)).in_dll(self._library, "journal")
        lines, journal.value = journal.value.decode().splitlines(), b""
        return lines

    def live_events(self):
        return ctypes.c_int.in_dll(self._library, "live_events").value

    def arguments(self, count, launch):
        """The first words that a launch passes to its kernel."""
        wanted = ctypes.c_int.in_dll(self._library, "arguments_wanted")
        wanted.value = count
        try:
            launch()
        finally:
            wanted.value = 0
        return list((ctypes.c_int64 * count).in_dll(self._library, "arguments"))
