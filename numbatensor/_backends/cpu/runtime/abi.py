"""What every CPU kernel shares with the launcher. All of it is made of 64-bit words.

A *task* is a kernel `task(job, start, stop, scratch)`. The launcher calls it on ranges of a job's
*units*, from one thread or several. It returns 0, or 1 if it met a value that it cannot use, such
as an index out of range. A *program* is a task with its parameters, and a *job* is a program with
the addresses of its operands.

A kernel's own records of parameters and operands are in the plan beside it.
"""

from typing import NamedTuple

from ...._core.records import size_of

LINE = 64
"""Bytes in a cache line, and in the widest vector."""
LANE = 16
"""Shuffles within this many bytes are the cheap ones on every CPU."""
MAX_SCRATCH = 512 << 10
"""Bytes of scratch memory that a task may ask for. It starts on a cache line."""
MAX_THREADS = 1024


class Job(NamedTuple):
    """The operands' addresses follow it."""

    program: int
    units: int
    stream: int
    """By how many times the traffic is too much for the cache. If any, stores should bypass it."""


class Head(NamedTuple):
    """Every program starts with one. The task's parameters follow it."""

    units: int
    """How many there are to share out; 0 if they are the first result's elements."""
    task: int
    traffic: int
    """Bytes read and written for each element of the first result, which decide the threads.
    Arithmetic counts as the bytes that could be copied in the same time."""
    scratch: int


OPERANDS_AT = size_of(Job)
PARAMS_AT = size_of(Head)


class LauncherState(NamedTuple):
    """What the launcher knows: its pool, and the addresses of some of Python's objects."""

    pool: int
    none: int
    bytes_class: int
    spec_class: int
    class_at: int
    """Where an object has its class, which differs between Pythons."""


# The words of the thread pool. Those that different threads write lie in different cache lines.
POOL_THREADS = 0  # the caller included
POOL_HIRED = 1
POOL_SERVE = 2  # the address of the workers' main function
POOL_STREAM_ABOVE = 3
POOL_TAKEN = 8
POOL_UNCLAIMED = 16  # the range of parts that no thread has claimed: first << 32 | end
POOL_JOB = 17
POOL_PARTS = 18
POOL_DONE = 24
POOL_FAILED = 25
POOL_WORKERS = 32  # their addresses follow
