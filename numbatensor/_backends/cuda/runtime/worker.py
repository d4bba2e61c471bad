"""A warm-up process for CUDA kernels. Its argument is the device's index."""

import sys

from ...._jit import cache, parallel
from ...._jit.kernel import Kernel
from .. import backend
from . import loader


def _compile(kernel: Kernel) -> None:
    driver = backend.backend(int(sys.argv[1])).driver
    loader.launchable(kernel, driver)
    if cache.read(loader.cache_name(kernel, driver)) is None:
        raise OSError("it could not be written to the cache")


if __name__ == "__main__":
    parallel.serve(_compile)
