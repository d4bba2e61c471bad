"""The one door from Python into the kernels."""

from numba import njit

from ...._jit.codegen import cpython
from ...._jit.codegen.machine import (
    KERNEL,
    Words,
    address_of,
    atomic_swap,
    call,
    finish_streaming,
    words,
)
from ..abi import (
    JOB_OPERANDS,
    JOB_PROGRAM,
    JOB_STREAM,
    JOB_UNITS,
    LINE,
    POOL_STREAM_ABOVE,
    POOL_TAKEN,
    POOL_THREADS,
    SCRATCH,
    TASK,
    TRAFFIC,
    UNITS,
)
from .pool import hire, share

_PART_TRAFFIC = 128 << 10
"""The least work worth handing to a thread, in bytes read and written."""
_EXTRA_PART_TRAFFIC = 1 << 20
"""More parts even out a slow thread, but move memory between the cores' caches."""
_PARTS_PER_THREAD = 16


@njit(**KERNEL)
def _run_large(pool: Words, job: Words, traffic: int, scratch: int) -> int:
    """Run a job without the GIL: on the pool, or alone if another thread has the pool."""
    job[JOB_STREAM] = traffic > pool[POOL_STREAM_ABOVE]
    threads = pool[POOL_THREADS]
    each = min(traffic // (threads * _EXTRA_PART_TRAFFIC) + 1, _PARTS_PER_THREAD)
    parts = min(traffic // _PART_TRAFFIC, threads * each)
    shared = threads > 1 and not atomic_swap(pool, POOL_TAKEN, 1)
    if shared:
        hire(pool)
    state = cpython.release_gil()
    if shared:
        failed = share(pool, address_of(job, 0), parts, scratch)
        atomic_swap(pool, POOL_TAKEN, 0)
    else:
        task = words(job[JOB_PROGRAM])[TASK]
        failed = call(task, address_of(job, 0), 0, job[JOB_UNITS], scratch)
        finish_streaming()
    cpython.acquire_gil(state)
    return failed


@njit(**KERNEL)
def launch(pool: int, args: Words, nargs: int) -> int:
    """`launch(program, count, *operands)`, as a CPython function of the fast calling convention.

    `count` is the number of elements in the output. An operand is an address or a buffer.
    It returns the output's address, or 0 if the task failed.
    """
    program, count = words(cpython.bytes_address(args[0])), cpython.as_integer(args[1])
    operands = nargs - 2
    job_words = JOB_OPERANDS + operands
    memory = cpython.allocate(8 * (job_words + cpython.BUFFER_WORDS) + LINE + program[SCRATCH])
    if not memory:
        return cpython.raise_no_memory()
    job = words(memory)
    job[JOB_PROGRAM], job[JOB_UNITS] = address_of(program, 0), program[UNITS] or count
    job[JOB_STREAM] = 0
    view = address_of(job, job_words)
    for k in range(operands):
        if cpython.is_index(args[2 + k]):
            job[JOB_OPERANDS + k] = cpython.as_integer(args[2 + k])
        else:
            cpython.get_buffer(args[2 + k], view, 0)
            job[JOB_OPERANDS + k] = job[job_words]
            cpython.release_buffer(view)

    scratch = view + LINE & -LINE
    traffic = count * program[TRAFFIC]
    if traffic < 2 * _PART_TRAFFIC:
        failed = call(program[TASK], memory, 0, job[JOB_UNITS], scratch)
    else:
        failed = _run_large(words(cpython.as_integer(pool)), job, traffic, scratch)
    result = 0 if failed else job[JOB_OPERANDS]
    cpython.free(memory)
    return cpython.new_integer(result)
