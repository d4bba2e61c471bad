"""The one door from Python into the kernels."""

from numba import njit

from ...._jit.codegen import cpython, machine
from ...._jit.codegen.machine import KERNEL, Words, call, fields, store_fields, words
from ...._jit.registry import registered
from ..abi import LINE, OPERANDS_AT, POOL_STREAM_ABOVE, POOL_TAKEN, POOL_THREADS, Head, Job
from .pool import hire, share

_PART_TRAFFIC = 128 << 10
"""The least worth handing to a thread, in bytes read and written."""
_EXTRA_PART_TRAFFIC = 1 << 20
"""More parts even out a slow thread, but move memory between the cores' caches."""
_PARTS_PER_THREAD = 16


@njit(**KERNEL)
def _run_large(pool: Words, job: int, traffic: int, scratch: int) -> int:
    """Run a job without the GIL: on the pool, or alone if another thread has the pool."""
    program, units, _ = fields(Job, job)
    store_fields(job, Job(program, units, traffic // (pool[POOL_STREAM_ABOVE] + 1)))
    threads = pool[POOL_THREADS]
    each = min(traffic // (threads * _EXTRA_PART_TRAFFIC) + 1, _PARTS_PER_THREAD)
    parts = min(traffic // _PART_TRAFFIC, threads * each, units)
    shared = min(threads, parts) > 1 and not machine.atomic_swap(pool, POOL_TAKEN, 1)
    if shared:
        hire(pool)
    state = cpython.release_gil()
    if shared:
        failed = share(pool, job, parts, scratch)
        machine.atomic_swap(pool, POOL_TAKEN, 0)
    else:
        failed = call(fields(Head, program).task, job, 0, units, scratch)
        machine.finish_streaming()
    cpython.acquire_gil(state)
    return failed


@registered()
@njit(**KERNEL)
def launch(pool: int, args: Words, nargs: int) -> int:
    """`launch(program, count, *operands)`, as a CPython function of the fast calling convention.

    `count` is the number of elements in the output. An operand is an address or a buffer.
    It returns the output's address, or 0 if the task failed.
    """
    program, count = cpython.bytes_address(args[0]), cpython.as_integer(args[1])
    head, job_bytes = fields(Head, program), OPERANDS_AT + 8 * (nargs - 2)
    job = cpython.allocate(job_bytes + 8 * cpython.BUFFER_WORDS + LINE + head.scratch)
    if not job:
        return cpython.raise_no_memory()
    units, operands, view = head.units or count, words(job + OPERANDS_AT), job + job_bytes
    store_fields(job, Job(program, units, 0))
    for k in range(nargs - 2):
        if cpython.is_index(args[2 + k]):
            operands[k] = cpython.as_integer(args[2 + k])
        else:
            cpython.get_buffer(args[2 + k], view, 0)
            operands[k] = words(view)[0]
            cpython.release_buffer(view)

    scratch, traffic = view + LINE & -LINE, count * head.traffic
    if traffic < 2 * _PART_TRAFFIC:
        failed = call(head.task, job, 0, units, scratch)
    else:
        failed = _run_large(words(cpython.as_integer(pool)), job, traffic, scratch)
    result = 0 if failed else operands[0]
    cpython.free(job)
    return cpython.new_integer(result)
