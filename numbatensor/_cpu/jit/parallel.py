"""Compile kernels into the cache in several processes.

They are plain subprocesses, because multiprocessing would import the user's main script again.
"""

import json
import os
import subprocess
import sys
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue

from .. import system
from .kernel import Kernel

_KERNELS_PER_PROCESS = 8
"""A process takes about as long to start as this many kernels take to compile."""


def compile_all(kernels: list[Kernel]) -> Generator[tuple[str, str], None, None]:
    """Each kernel's name as it is finished, with what went wrong, if anything did."""
    todo: SimpleQueue[Kernel] = SimpleQueue()
    done: SimpleQueue[tuple[str, str]] = SimpleQueue()
    for kernel in kernels:
        todo.put(kernel)
    processes = min(system.usable_cores(), len(kernels) // _KERNELS_PER_PROCESS + 1)
    with ThreadPoolExecutor(processes) as threads:
        try:
            for _ in range(processes):
                threads.submit(_feed_worker, todo, done)
            for _ in kernels:
                yield done.get()
        finally:
            while _next(todo):  # after Ctrl-C, let the workers run dry
                pass


def _next(todo: SimpleQueue[Kernel]) -> Kernel | None:
    try:
        return todo.get_nowait()
    except Empty:
        return None


def _feed_worker(todo: SimpleQueue[Kernel], done: SimpleQueue[tuple[str, str]]) -> None:
    """Hand kernels to one process. If it dies, that kernel has failed, and a new one takes over."""
    command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    kernel = _next(todo)
    while kernel:
        try:
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True
            ) as worker:
                assert worker.stdin and worker.stdout
                while kernel:
                    print(json.dumps(kernel), file=worker.stdin, flush=True)
                    done.put((kernel.symbol, json.loads(worker.stdout.readline())))
                    kernel = _next(todo)
        except (OSError, ValueError) as error:
            if kernel:
                done.put((kernel.symbol, f"the compiling process ended early ({error})"))
                kernel = _next(todo)
