"""A warm-up process for CPU kernels."""

from . import cache, compiler, levels, parallel
from .kernel import Kernel


def _compile(kernel: Kernel) -> None:
    with cache.claimed(kernel.symbol):
        if not cache.has(kernel.symbol, levels.ahead()):
            for level, code in compiler.compile_kernel(kernel, levels.ahead()).items():
                cache.write(kernel.symbol, code, level)


if __name__ == "__main__":
    parallel.serve(_compile)
