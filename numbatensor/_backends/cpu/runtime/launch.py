"""The one door from Python into the kernels."""

from numba import njit

from ...._jit.codegen import cpython, machine
from ...._jit.codegen.machine import KERNEL, Words, call, fields, helper, store_fields, words
from ...._jit.registry import registered
from ...._primitives.spec import Spec
from .abi import (
    LINE,
    OPERANDS_AT,
    POOL_STREAM_ABOVE,
    POOL_TAKEN,
    POOL_THREADS,
    Head,
    Job,
    LauncherState,
)
from .thread_pool import hire, share

_PART_TRAFFIC = 128 << 10
"""The least worth handing to a thread, in bytes read and written."""
_EXTRA_PART_TRAFFIC = 1 << 20
"""More parts even out a slow thread, but move memory between the cores' caches."""
_PARTS_PER_THREAD = 16
_FIRST_ARGUMENT = 2
"""The program and the count come before it."""
_SLOT = Spec._fields.index("slot")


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


@helper
def _as_word(state: LauncherState, value: int, view: int) -> int:
    """What a task gets of a Python object: an int itself, 0 for None, or a buffer's address."""
    if cpython.is_index(value):
        return cpython.as_integer(value)
    if value == state.none:
        return 0
    cpython.get_buffer(value, view, 0)
    address = words(view)[0]
    cpython.release_buffer(view)
    return address


@helper
def _bound_argument(state: LauncherState, field: int, args: Words, nargs: int) -> int:
    """The object for a field of a record of operands: itself, or the argument that a spec names."""
    if words(field + state.class_at)[0] != state.spec_class:
        return field
    slot = cpython.as_integer(cpython.tuple_item(field, _SLOT))
    return args[slot + (_FIRST_ARGUMENT if slot >= 0 else nargs)]


@registered()
@njit(**KERNEL)
def launch(bound: int, args: Words, nargs: int) -> int:
    """`launch(program, count, *arguments)`, as a CPython function of the fast calling convention.

    `count` is the number of elements in the first tensor. `program` is a pair of bytes and a record
    of operands; or just bytes, and then the arguments are the operands. The result is 0 if the task
    failed, and otherwise 1.
    """
    state = fields(LauncherState, cpython.bytes_address(bound))
    packed = args[0]
    record = 0
    operand_count = nargs - _FIRST_ARGUMENT
    if words(packed + state.class_at)[0] != state.bytes_class:
        record = cpython.tuple_item(packed, 1)
        packed = cpython.tuple_item(packed, 0)
        operand_count = cpython.tuple_size(record)
    program = cpython.bytes_address(packed)
    head = fields(Head, program)
    count = cpython.as_integer(args[1])
    units = head.units or count

    # One allocation holds the job, room to ask for a buffer's address, and the scratch memory.
    job_bytes = OPERANDS_AT + 8 * operand_count
    job = cpython.allocate(job_bytes + 8 * cpython.BUFFER_WORDS + LINE + head.scratch)
    if not job:
        return cpython.raise_no_memory()
    view = job + job_bytes
    scratch = view + LINE & -LINE
    store_fields(job, Job(program, units, 0))
    for k in range(operand_count):
        if record:
            value = _bound_argument(state, cpython.tuple_item(record, k), args, nargs)
        else:
            value = args[_FIRST_ARGUMENT + k]
        words(job + OPERANDS_AT)[k] = _as_word(state, value, view)

    traffic = count * head.traffic
    if traffic < 2 * _PART_TRAFFIC:
        failed = call(head.task, job, 0, units, scratch)
    else:
        failed = _run_large(words(state.pool), job, traffic, scratch)
    cpython.free(job)
    return cpython.new_integer(0 if failed else 1)
