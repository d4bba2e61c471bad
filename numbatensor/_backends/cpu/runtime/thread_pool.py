"""The thread pool: native threads that never touch Python, and share out one job at a time.

A job is cut into parts. The caller claims them from the front and the workers from the back, so a
thread tends to get the same memory call after call. Since the caller works too, a worker that is
asleep, descheduled or lost in a fork costs speed and never progress. Workers spin briefly after a
job, in case another follows, and then sleep on a lock.
"""

from numba import njit

from ...._jit.codegen import cpython, machine
from ...._jit.codegen.machine import KERNEL, Words, address_of, call, fields, words
from ...._jit.registry import registered
from . import abi
from .abi import LINE, MAX_SCRATCH, Head, Job

# A worker's own memory. Its scratch follows.
POOL, RANK, LOCK, ASLEEP = range(4)

_SPINS = 40_000
"""About 1 ms, which outlasts the Python between a model's kernels. A wake-up costs a job 40 us."""
_CALLER_SPINS = 8000
"""If a part takes longer, its worker may have lost its core."""
_SPINS_PER_YIELD = 256
"""The system may wake a worker on the caller's core, and each job would then wait out its spin."""


@njit(**KERNEL)
def _do_one_part(pool: Words, scratch: int, from_front: int) -> bool:
    """Claim a part and run it. False if there was none left."""
    unclaimed = machine.atomic_load(pool, abi.POOL_UNCLAIMED)
    first, end = unclaimed >> 32, unclaimed & 0xFFFFFFFF
    if first == end:
        return False
    rest = unclaimed + (1 << 32 if from_front else -1)
    if machine.atomic_replace(pool, abi.POOL_UNCLAIMED, unclaimed, rest):
        # The job cannot end, or change, until this part is done.
        job, parts = pool[abi.POOL_JOB], pool[abi.POOL_PARTS]
        (program, units, _), part = fields(Job, job), first if from_front else end - 1
        head = fields(Head, program)
        grain = 1 if head.units else LINE  # so that threads never share a cache line
        grains = (units + grain - 1) // grain
        start = part * grains // parts * grain
        stop = min((part + 1) * grains // parts * grain, units)
        if start < stop and call(head.task, job, start, stop, scratch):
            machine.atomic_swap(pool, abi.POOL_FAILED, 1)
        machine.finish_streaming()
        machine.atomic_add(pool, abi.POOL_DONE, 1)
    return True


@registered()
@njit(**KERNEL)
def serve(worker: Words) -> int:
    """A worker's life."""
    pool = words(worker[POOL])
    scratch = address_of(worker, 0) + 2 * LINE & -LINE
    while True:
        idle = 0
        while idle < _SPINS and worker[RANK] < machine.atomic_load(pool, abi.POOL_THREADS):
            idle = 0 if _do_one_part(pool, scratch, 0) else idle + 1
            machine.pause()
            if idle % _SPINS_PER_YIELD == _SPINS_PER_YIELD - 1:
                cpython.yield_core()
        machine.atomic_swap(worker, ASLEEP, 1)
        cpython.lock(worker[LOCK], 1)


@njit(**KERNEL)
def hire(pool: Words) -> None:
    """Start the workers that are missing, as far as the system allows. One thread at a time."""
    while pool[abi.POOL_HIRED] < pool[abi.POOL_THREADS] - 1:
        memory = cpython.allocate(2 * LINE + MAX_SCRATCH)
        lock = cpython.new_lock() if memory else 0
        if lock:
            cpython.lock(lock, 1)
            worker = words(memory)
            worker[POOL], worker[RANK] = address_of(pool, 0), pool[abi.POOL_HIRED] + 1
            worker[LOCK], worker[ASLEEP] = lock, 0
        if not lock or cpython.start_thread(pool[abi.POOL_SERVE], memory) == -1:
            cpython.free(memory)
            pool[abi.POOL_THREADS] = pool[abi.POOL_HIRED] + 1
            return
        pool[abi.POOL_WORKERS + pool[abi.POOL_HIRED]] = memory
        pool[abi.POOL_HIRED] += 1


@njit(**KERNEL)
def share(pool: Words, job: int, parts: int, scratch: int) -> int:
    """Run a job on the pool, which the caller has taken."""
    pool[abi.POOL_JOB], pool[abi.POOL_PARTS] = job, parts
    pool[abi.POOL_DONE] = pool[abi.POOL_FAILED] = 0
    machine.atomic_swap(pool, abi.POOL_UNCLAIMED, parts)
    for k in range(min(parts - 1, pool[abi.POOL_THREADS] - 1, pool[abi.POOL_HIRED])):
        worker = words(pool[abi.POOL_WORKERS + k])
        if machine.atomic_load(worker, ASLEEP) and machine.atomic_swap(worker, ASLEEP, 0):
            cpython.unlock(worker[LOCK])
    while _do_one_part(pool, scratch, 1):
        pass
    waited = 0
    while machine.atomic_load(pool, abi.POOL_DONE) < parts:
        waited += 1
        if waited < _CALLER_SPINS:
            machine.pause()
        else:
            cpython.yield_core()  # the worker may be waiting for this very core
    return pool[abi.POOL_FAILED]
