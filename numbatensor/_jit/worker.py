"""A warm-up process for CPU kernels."""

from . import cache, compiler, parallel

if __name__ == "__main__":
    parallel.serve(lambda kernel: cache.write(kernel.symbol, compiler.compile_kernel(kernel)))
