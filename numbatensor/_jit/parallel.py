"""Compile kernels into the cache in several processes.

They are plain subprocesses, because multiprocessing would import the user's main script again.
"""

import gc
import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import NamedTuple

from .._core import system
from .kernel import Kernel

Job = tuple[str, Kernel]


class Worker(NamedTuple):
    command: list[str]
    """A module that calls `serve`, and its arguments."""
    variables: dict[str, str]


_START = """import os, runpy, sys
sys.path[:] = sys.argv.pop(1).split(os.pathsep)
runpy.run_module(sys.argv.pop(1), run_name="__main__")"""
"""A worker imports what this process would. An isolated build would undo a PYTHONPATH."""
_KERNELS_PER_PROCESS = 8
"""A process takes about as long to start as this many kernels take to compile."""
_OBJECTS_PER_COLLECTION = 200_000
"""Numba keeps most of the objects that it makes, so searching them often is wasted time."""


def compile_all(
    kernels: dict[str, Kernel], worker: Worker
) -> Generator[tuple[str, str], None, None]:
    """Each kernel's name as it is finished, with what went wrong, if anything did."""
    todo: SimpleQueue[Job] = SimpleQueue()
    done: SimpleQueue[tuple[str, str]] = SimpleQueue()
    for job in kernels.items():
        todo.put(job)
    processes = min(system.usable_cores(), len(kernels) // _KERNELS_PER_PROCESS + 1)
    with ThreadPoolExecutor(processes) as threads:
        try:
            for _ in range(processes):
                threads.submit(_drive_worker, worker, todo, done)
            for _ in kernels:
                yield done.get()
        finally:
            while _next(todo):  # after Ctrl-C, let the workers run dry
                pass


def _next(todo: SimpleQueue[Job]) -> Job | None:
    try:
        return todo.get_nowait()
    except Empty:
        return None


def _drive_worker(how: Worker, todo: SimpleQueue[Job], done: SimpleQueue[tuple[str, str]]) -> None:
    """Hand kernels to one process. If it dies, that kernel has failed, and a new one takes over."""
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    command = [sys.executable, "-P", "-c", _START, path, *how.command]
    environment = os.environ | how.variables
    job = _next(todo)
    while job:
        try:
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True
            ) as worker:
                assert worker.stdin and worker.stdout
                while job:
                    print(json.dumps(job[1]), file=worker.stdin, flush=True)
                    done.put((job[0], json.loads(worker.stdout.readline())))
                    job = _next(todo)
        except (OSError, ValueError) as error:
            if job:
                done.put((job[0], f"the compiling process ended early ({error})"))
                job = _next(todo)


def serve(compile_and_cache: Callable[[Kernel], None]) -> None:
    """A worker's side: read kernels, one JSON line each, and answer with what went wrong."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    answers, sys.stdout = sys.stdout, sys.stderr  # Numba's debug settings print
    sys.modules["numbatensor._ops"].load_all()  # a kernel names its op
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    for line in sys.stdin:
        module, function, constants = json.loads(line)
        try:
            compile_and_cache(Kernel(module, function, tuple(constants)))
            problem = ""
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        print(json.dumps(problem), file=answers, flush=True)
