"""The kernel behind `apply`. It keeps what was planned for each kind of call as a *route*.

It knows nothing of devices or of promotion: all that it decides, it has asked of Python once.
"""

from numba import njit

from ..._backends.cpu.loops.elements import writer
from ..._core import dtypes
from ..._jit.codegen import cpython
from ..._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, stack, words
from ..._jit.registry import registered
from .binding import KEY_WORDS, ROUTES, Objects, Route
from .sightings import hash_of_call, was_seen
from .tensors import call_launch, launch_into_new, new_reference, slot

_OP, _OUT, _FIRST_INPUT, _GIVEN = 0, 1, 2, 5
"""Places among the arguments of `apply`, and their number."""
_FLOAT64_IS_EXACT_BELOW = 2.0**53
_write_single = writer(dtypes.float32)


@helper
def _has_memory(state: int, instance: int) -> bool:
    """Whether an object is a tensor, of any class, and is not pending."""
    known = fields(Objects, state)
    of = slot(instance, known.offset.class_of)
    if of == known.tensor_class:
        return True
    if instance == known.none or of == known.int_class or of == known.float_class:
        return False
    return of != known.pending_class and cpython.is_subclass(of, known.tensor_class) != 0


@helper
def _write_key(state: int, given: Words, key: Words) -> int:
    """Write the op, and then the type and layout of `out` and of each operand, into the key.

    If the only size in it is that of one standard layout, that is left out, and returned.
    """
    known = fields(Objects, state)
    key[0] = given[_OP]
    shared = 0
    is_flat = True
    for k in range(_GIVEN - 1, _OP, -1):
        of, layout = slot(given[k], known.offset.class_of), known.number
        if _has_memory(state, given[k]):
            of = slot(given[k], known.offset.tensor_type)
            layout = slot(given[k], known.offset.tensor_layout)
        key[2 * k - 1], key[2 * k] = of, layout
        is_one_value = layout == known.number or (k != _OUT and layout == known.scalar)
        if k != _OUT and not shared and not is_one_value:
            shared = layout
        is_flat &= layout == shared or is_one_value
    if not (shared and is_flat and slot(shared, known.offset.layout_is_standard) == known.true):
        return 0
    for k in range(2, KEY_WORDS, 2):
        key[k] = known.flat if key[k] == shared else key[k]
    return shared


@helper
def _has_key(state: int, entry: int, key: Words) -> bool:
    differs = 0
    for k in range(KEY_WORDS):
        differs |= words(entry + fields(Objects, state).offset.tuple_items)[k] ^ key[k]
    return differs == 0


@helper
def _find_route(state: int, key: Words) -> int:
    """A tuple of the key and a `Route`: one of the two in the key's places, or a new one.

    With a single place, two calls of a model that shared it would plan again in every layer.
    """
    known = fields(Objects, state)
    mixed = 0
    for k in range(KEY_WORDS):
        mixed = mixed * 31 + key[k]
    place = mixed * 0x61C8864680B583EB >> 40 & ROUTES - 1
    first = cpython.sequence_item(known.routes, place)
    if _has_key(state, first, key):
        return first
    entry = cpython.sequence_item(known.routes, place ^ 1)
    if not _has_key(state, entry, key):
        cpython.release(entry)
        entry = cpython.call(known.route, address_of(key, 0), KEY_WORDS, 0)
        # The planner notes the same key, so this asks under another hash.
        if entry and was_seen(state, ~hash_of_call(state, key, KEY_WORDS)):
            cpython.set_list_item(known.routes, place ^ 1, new_reference(first))
            cpython.set_list_item(known.routes, place, new_reference(entry))
    cpython.release(first)
    return entry


@helper
def _pack(packer: int, value: Words, is_single: int) -> int:
    """What a packer makes of a value. An ordinary number for float32 is not worth the call."""
    if is_single:
        number = cpython.as_float(value[0])
        if number == -1 and cpython.has_raised():
            cpython.clear_error()
        elif abs(number) < _FLOAT64_IS_EXACT_BELOW:
            single = stack(1)
            _write_single(address_of(single, 0), 0, number)
            return cpython.new_bytes(address_of(single, 0), 4)
    return cpython.call(packer, address_of(value, 0), 1, 0)


@helper
def _may_write_out(state: int, given: Words, reach: int) -> bool:
    """Whether `out` is writable, and no other operand lies within reach of it."""
    known = fields(Objects, state)
    out = given[_OUT]
    writable = cpython.attribute(slot(out, known.offset.tensor_storage), known.writable_name)
    cpython.release(writable)
    is_free = writable == known.true
    start = cpython.as_bits(slot(out, known.offset.tensor_address))
    for k in range(_FIRST_INPUT, _GIVEN):
        if given[k] != out and _has_memory(state, given[k]):
            address = cpython.as_bits(slot(given[k], known.offset.tensor_address))
            is_free &= abs(address - start) >= reach
    return is_free


@helper
def _follow(state: int, route: Route, given: Words, layout: int) -> int:
    """The result, by a route that is known to be open."""
    known = fields(Objects, state)
    if route.check != known.none:
        nothing = cpython.call(route.check, 0, 0, 0)
        if not nothing:
            return 0
        cpython.release(nothing)
    args = stack(6)  # a spare word, the count, the output, and the inputs
    arity = cpython.as_bits(route.arity)
    singles = cpython.as_bits(route.singles)
    done = 0
    while done < arity:
        args[0] = given[_FIRST_INPUT + done]
        packer = words(route.packers + known.offset.tuple_items)[done]
        if _has_memory(state, args[0]):
            args[0] = slot(args[0], known.offset.tensor_address)
        if packer == known.none:
            args[3 + done] = new_reference(args[0])
        else:
            args[3 + done] = _pack(packer, args, singles >> done & 1)
        if not args[3 + done]:
            break
        done += 1
    result = 0
    out = given[_OUT]
    if done == arity and out == known.none:
        result = launch_into_new(state, route.launch, layout, route.ttype, args, arity)
    elif done == arity:
        args[1] = slot(layout, known.offset.layout_numel)
        args[2] = new_reference(slot(out, known.offset.tensor_address))
        result = new_reference(out) if call_launch(state, route.launch, args, arity + 2) else 0
        cpython.release(args[2])
    for k in range(done):
        cpython.release(args[3 + k])
    return result


@helper
def _is_worth_fusing(state: int, layout: int, ttype: int) -> bool:
    """Whether a tensor has as many elements as its backend's `fuse_from`."""
    known = fields(Objects, state)
    least = cpython.attribute(slot(ttype, known.offset.type_backend), known.fuse_from_name)
    is_large = cpython.as_bits(slot(layout, known.offset.layout_numel)) >= cpython.as_bits(least)
    cpython.release(least)
    return is_large


@helper
def _may_wait(state: int, given: Words) -> bool:
    """In a compiled function: whether anything is pending, or a new result has a large input."""
    known = fields(Objects, state)
    if cpython.dict_size(known.recorders):
        return True
    for k in range(_FIRST_INPUT, _GIVEN if given[_OUT] == known.none else 0):
        if _has_memory(state, given[k]):
            layout = slot(given[k], known.offset.tensor_layout)
            if _is_worth_fusing(state, layout, slot(given[k], known.offset.tensor_type)):
                return True
    return False


@registered()
@njit(**KERNEL)
def apply(state: int, args: Words, nargs: int) -> int:
    """`apply(op, out, a, b=0, c=0)`."""
    state = cpython.bytes_address(state)
    known = fields(Objects, state)
    given = stack(_GIVEN)
    for k in range(_GIVEN):
        given[k] = args[k] if k < nargs else known.zero
    in_scope = cpython.dict_size(known.scopes) != 0
    is_offered = in_scope and _may_wait(state, given)
    if is_offered:
        pending = cpython.call(known.recorded, address_of(given, 0), _GIVEN, 0)
        if pending != known.none:
            return pending
        cpython.release(pending)

    key = stack(KEY_WORDS)
    shared = new_reference(_write_key(state, given, key))
    entry = _find_route(state, key)
    result = 0
    if entry:
        route = fields(Route, entry + known.offset.tuple_items + 8 * KEY_WORDS)
        is_open = route.launch != known.none
        if is_open and given[_OUT] != known.none:
            count = cpython.as_bits(slot(shared, known.offset.layout_numel)) if shared else 1
            is_open = _may_write_out(state, given, count * cpython.as_bits(route.reach))
        elif is_open and in_scope and not (is_offered or shared):  # small inputs may broadcast
            is_open = not _is_worth_fusing(state, route.layout, route.ttype)
        if is_open:
            result = _follow(state, route, given, shared if shared else route.layout)
        else:
            result = cpython.call(known.otherwise, address_of(given, 0), _GIVEN, 0)
    cpython.release(entry)
    cpython.release(shared)
    return result
