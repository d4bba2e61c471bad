"""A warm-up process: it reads kernels, one JSON line each, and answers with what went wrong."""

import json
import signal
import sys

from . import cache, compiler
from .kernel import Kernel


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    answers, sys.stdout = sys.stdout, sys.stderr  # Numba's debug settings print
    for line in sys.stdin:
        module, function, constants = json.loads(line)
        kernel = Kernel(module, function, tuple(constants))
        try:
            cache.write(kernel.symbol, compiler.compile_kernel(kernel))
            problem = ""
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        print(json.dumps(problem), file=answers, flush=True)


if __name__ == "__main__":
    main()
