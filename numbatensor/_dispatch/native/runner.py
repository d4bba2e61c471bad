"""The kernel behind `run`, `run_into` and `run_flat`. `_dispatch/runner.py` has their meaning."""

from numba import njit

from ..._jit.codegen import cpython
from ..._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, words
from ..._jit.registry import registered
from .binding import KEY_HEAD, MOST_RESULTS, Objects, Plan
from .tensors import call_launch, new_reference, new_tensor, slot


@helper
def _is_tensor(state: int, instance: int) -> bool:
    known = fields(Objects, state)
    of = slot(instance, known.offset.class_of)
    return of == known.tensor_class or cpython.is_subclass(of, known.tensor_class) != 0


@helper
def _find_plan(state: int, args: Words, nargs: int, key: Words) -> int:
    """The key is the primitive's class, itself, the threads, and each operand's type and layout."""
    known = fields(Objects, state)
    with_layouts = known.with_layouts == known.true
    threads = cpython.new_integer(words(known.thread_count)[0])
    if not threads:
        return 0
    key[0], key[1], key[2] = slot(args[0], known.offset.class_of), args[0], threads
    for k in range(1, nargs):
        of, layout = slot(args[k], known.offset.class_of), known.number
        if _is_tensor(state, args[k]):
            of = slot(args[k], known.offset.tensor_type)
            layout = slot(args[k], known.offset.tensor_layout) if with_layouts else known.flat
        key[KEY_HEAD + 2 * k - 2] = of
        key[KEY_HEAD + 2 * k - 1] = new_reference(layout)  # another thread may reshape the tensor
    plan = cpython.call(known.plans, address_of(key, 0), KEY_HEAD + 2 * (nargs - 1), 0)
    for k in range(1, nargs):
        cpython.release(key[KEY_HEAD + 2 * k - 1])
    cpython.release(threads)
    return plan


@helper
def _argument(state: int, operand: int) -> int:
    """A new reference to what a launch gets for an operand: a tensor's address, or else itself."""
    known = fields(Objects, state)
    if slot(operand, known.offset.class_of) == known.tensor_class:
        return new_reference(slot(operand, known.offset.tensor_address))
    if _is_tensor(state, operand):  # asking computes one that is pending
        return cpython.attribute(operand, known.tensor_address_name)
    return new_reference(operand)


@helper
def _new_results(state: int, specs: int, results: Words) -> bool:
    """Allocate a tensor for each spec, and None for None. If one fails, none is left."""
    known = fields(Objects, state)
    for k in range(cpython.tuple_size(specs)):
        spec = cpython.tuple_item(specs, k)
        if spec == known.none:
            results[k] = new_reference(spec)
        else:
            ttype, layout = cpython.tuple_item(spec, 0), cpython.tuple_item(spec, 1)
            results[k] = new_tensor(state, layout, ttype)
        if not results[k]:
            for earlier in range(k):
                cpython.release(results[earlier])
            return False
    return True


@helper
def _one_or_tuple(results: Words, count: int) -> int:
    if count == 1:
        return new_reference(results[0])
    packed = cpython.new_tuple(count)
    for k in range(count if packed else 0):
        cpython.set_tuple_item(packed, k, new_reference(results[k]))
    return packed


@helper
def _follow(state: int, launch: int, specs: int, args: Words, nargs: int, room: Words) -> int:
    """Allocate the results, and launch: on the first, on the operands, and then on the others."""
    known = fields(Objects, state)
    made = cpython.tuple_size(specs)
    results, passed = room, words(address_of(room, MOST_RESULTS))
    if not _new_results(state, specs, results):
        return 0
    first = results[0] if made else args[1]
    passed[1] = new_reference(
        slot(slot(first, known.offset.tensor_layout), known.offset.layout_numel)
    )
    leading = min(made, 1)
    count, is_ready = 1, True
    while is_ready and count < nargs + made:
        if count <= leading:
            operand = first
        elif count < nargs + leading:
            operand = args[count - leading]
        else:
            operand = results[count - nargs]
        passed[1 + count] = _argument(state, operand)
        is_ready = passed[1 + count] != 0
        count += 1
    outcome = 0
    if is_ready and call_launch(state, launch, passed, count):
        outcome = _one_or_tuple(results, made) if made else new_reference(first)
    for k in range(count):
        cpython.release(passed[1 + k])
    for k in range(made):
        cpython.release(results[k])
    return outcome


@registered()
@njit(**KERNEL)
def run(state: int, args: Words, nargs: int) -> int:
    """`run(primitive, *operands)`; or without a cache of plans, `launch(plan, *operands)`."""
    state = cpython.bytes_address(state)
    known = fields(Objects, state)
    room = cpython.allocate(8 * (2 * nargs + 2 * MOST_RESULTS + KEY_HEAD))
    if not room:
        return cpython.raise_no_memory()
    found = _find_plan(state, args, nargs, words(room)) if known.plans else new_reference(args[0])
    outcome = 0
    if found:
        plan = fields(Plan, found + known.offset.tuple_items)
        if plan.function == known.none:
            outcome = _follow(state, plan.launch, plan.results, args, nargs, words(room))
        else:
            outcome = cpython.call(plan.function, address_of(args, 0), nargs, 0)
    cpython.release(found)
    cpython.free(room)
    return outcome
