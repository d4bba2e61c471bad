"""The kernel behind `remembered`. `_dispatch/traces` has its meaning, and that of each step."""

import numpy as np
from numba import njit

from ..._core.records import size_of
from ..._jit.codegen import cpython
from ..._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, stack, words
from ..._jit.codegen.scalars import inlined
from ..._jit.registry import registered
from ..traces.steps import LIMIT, MOST_ARGUMENTS, MOST_STEPS, Operation, Step
from .binding import Objects
from .sightings import hash_of_call, was_seen
from .tensors import new_reference, slot

_STEP_BYTES = size_of(Step)
_NOT_COVERED, _UNTRACEABLE = -1, -2
"""What a replay may give in place of a plan's address."""
_KEY_WORDS = 1 + MOST_ARGUMENTS


@inlined
def _unbox(state: int, boxed: int) -> int:
    known = fields(Objects, state)
    if slot(boxed, known.offset.class_of) != known.int_class:
        return LIMIT
    value = cpython.as_integer(boxed)
    if value == -1 and cpython.has_raised():
        cpython.clear_error()
        return LIMIT
    return value


@inlined
def _compute(state: int, operation: int, left: int, right: int) -> int:
    """The integer that a step gives, or `LIMIT` if it has none."""
    if operation == Operation.ADD.value:
        return left + right
    if operation == Operation.SUBTRACT.value:
        return left - right
    if operation == Operation.MULTIPLY.value:
        return left * right if abs(float(left) * float(right)) < LIMIT else LIMIT
    if operation == Operation.AND.value:
        return left & right
    if operation == Operation.OR.value:
        return left | right
    if operation == Operation.UNBOX.value:
        return _unbox(state, left)
    if not right:
        return LIMIT
    return left // right if operation == Operation.DIVIDE.value else left % right


@inlined
def _make(state: int, operation: int, left: int, count: int, end: int) -> int:
    """The object that a step makes, from the registers that end at an address."""
    if operation == Operation.BOX.value:
        return cpython.new_integer(left)
    start = end - 8 * count
    if operation == Operation.PACK.value:
        return cpython.new_bytes(start, 8 * count)
    if operation == Operation.CALL.value:
        return cpython.call(left, start, count, 0)
    offset = fields(Objects, state).offset
    made = cpython.new_instance(left, count)
    if made:
        cpython.hide_from_collector(made)  # a plan is in no cycle, and may be kept for long
        for k in range(count):
            words(made + offset.tuple_items)[k] = new_reference(words(start)[k])
        if offset.tuple_hash:
            words(made + offset.tuple_hash)[0] = -1  # which says that it is not known
    return made


@helper
def _follow(state: int, steps: int, registers: Words, top: int, owned: Words) -> int:
    """Follow a tree, whose first step writes to the register `top`."""
    at, count, outcome = steps, 0, _NOT_COVERED
    while True:
        step = fields(Step, at)
        at += _STEP_BYTES
        operation = step.operation
        left = registers[step.left_register] + step.left_constant
        right = registers[step.right_register] + step.right_constant
        word = left
        if operation <= Operation.NOT_LESS.value:
            holds = left == right if operation < Operation.LESS.value else left < right
            if holds == operation & 1:
                if not step.otherwise:
                    break
                at = steps + step.otherwise * _STEP_BYTES
            continue
        if operation == Operation.COPY.value:
            pass
        elif operation == Operation.FIELD.value:
            word = slot(left, right)
        elif operation == Operation.TO_DOUBLE.value:
            word = np.float64(left).view(np.int64)
        elif operation <= Operation.UNBOX.value:
            word = _compute(state, operation, left, right)
            if not -LIMIT < word < LIMIT:
                break
        elif operation <= Operation.CALL.value:
            word = _make(state, operation, left, right, address_of(registers, top))
            if not word:
                outcome = 0
                break
            owned[count] = word
            count += 1
        else:
            outcome = new_reference(left) if operation == Operation.RETURN.value else _UNTRACEABLE
            break
        registers[top] = word
        top += 1
    for k in range(count):
        cpython.release(owned[k])
    return outcome


@helper
def _find_kind(state: int, args: Words, nargs: int) -> int:
    """The key has a layout's rank in its place. One more int has those places, and the threads."""
    known = fields(Objects, state)
    key = stack(_KEY_WORDS)
    places = 0
    for k in range(nargs):
        key[k] = args[k]
        if slot(args[k], known.offset.class_of) == known.layout_class:
            ndim = slot(args[k], known.offset.layout_ndim)
            if cpython.as_bits(ndim):
                key[k] = ndim
                places |= 1 << k
    key[nargs] = cpython.new_integer(words(known.thread_count)[0] << MOST_ARGUMENTS | places)
    kind = cpython.call(known.kinds, address_of(key, 0), nargs + 1, 0) if key[nargs] else 0
    cpython.release(key[nargs])
    return kind


@helper
def _replay(state: int, tree: int, given: Words, nargs: int) -> int:
    """Make room for the registers and for the objects that they own, and follow a tree."""
    steps = min(cpython.tuple_size(cpython.tuple_item(tree, 1)), MOST_STEPS)
    room = cpython.allocate(8 * (1 + nargs + 2 * steps))
    if not room:
        return cpython.raise_no_memory()
    registers = words(room)
    for k in range(1 + nargs):
        registers[k] = given[k]
    packed = cpython.bytes_address(cpython.tuple_item(tree, 0))
    owned = words(address_of(registers, 1 + nargs + steps))
    outcome = _follow(state, packed, registers, 1 + nargs, owned)
    cpython.free(room)
    return outcome


@helper
def _plan(state: int, kind: int, given: Words, nargs: int) -> int:
    """The plan for the arguments that follow a zero: by the tree, or else from Python."""
    known = fields(Objects, state)
    tree = cpython.attribute(kind, known.tree_name)  # another thread may replace it
    outcome = _NOT_COVERED if tree else 0
    if tree and tree != known.none:
        outcome = _replay(state, tree, given, nargs)
    cpython.release(tree)
    if outcome < 0 and known.plans:
        return cpython.call(known.plans, address_of(given, 1), nargs, 0)
    if outcome == _UNTRACEABLE:
        return cpython.call(known.planner, address_of(given, 1), nargs, 0)
    if outcome == _NOT_COVERED:
        given[0] = kind
        return cpython.call(known.learn, address_of(given, 0), 1 + nargs, 0)
    return outcome


@registered()
@njit(**KERNEL)
def replay(state: int, args: Words, nargs: int) -> int:
    """`replay(*arguments)`, which gives what the planner would. It may have a cache, `plans`."""
    state = cpython.bytes_address(state)
    known = fields(Objects, state)
    is_too_long = nargs > MOST_ARGUMENTS
    if known.plans and (is_too_long or was_seen(state, hash_of_call(state, args, nargs))):
        return cpython.call(known.plans, address_of(args, 0), nargs, 0)
    if is_too_long:
        return cpython.call(known.planner, address_of(args, 0), nargs, 0)
    given = stack(_KEY_WORDS)
    given[0] = 0
    for k in range(nargs):
        given[1 + k] = new_reference(args[k])  # another thread may reshape a tensor
    kind = _find_kind(state, args, nargs)
    plan = _plan(state, kind, given, nargs) if kind else 0
    cpython.release(kind)
    for k in range(nargs):
        cpython.release(args[k])
    return plan
