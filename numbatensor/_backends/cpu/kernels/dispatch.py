"""The dispatcher's two busiest functions, which in Python would be half the time of a small call.

They know nothing of devices or of promotion: all that they decide, they have asked of Python once.
Both are CPython functions whose first argument holds an `Objects`. Objects are addresses, and 0
is an exception on its way up.
"""

from numba import njit

from ...._core import dtypes
from ...._jit.codegen import cpython
from ...._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, stack, words
from ...._jit.registry import registered
from ..abi import KEY_WORDS, ROUTES, SLACK_SHIFT, Objects, Route
from .typed import writer

_MAY_BORROW = -1 << 63
"""In a count of arguments: the word before them is spare, so a bound method need not copy them."""
_MOST_POOLED = 1 << 24
_EXACT = 2.0**53
_write_single = writer(dtypes.float32)


@helper
def _field(instance: int, at: int) -> int:
    return words(instance + at)[0]


@helper
def _kept(instance: int) -> int:
    cpython.retain(instance)
    return instance


@helper
def _last_freed(state: int, args: Words, nbytes: int) -> int:
    """The usual case of `memory.allocate`: a storage on the block freed last, or else 0."""
    known, storage = fields(Objects, state), 0
    block = args[0] = cpython.call(known.pop_block, 0, 0, 0)
    if block and block != known.none:
        capacity = cpython.as_bits(_field(block, known.capacity_at))
        fits = nbytes <= capacity <= nbytes + (nbytes >> SLACK_SHIFT)
        if fits and cpython.as_bits(_field(block, known.places_at)) == 1:
            storage = cpython.new_instance(known.pooled_storage, 0)
    if storage:
        cpython.hide_from_collector(storage)
        words(storage + known.finaliser_at)[0] = cpython.bind(known.return_block, block)
        words(storage + known.pooled_address_at)[0] = _kept(_field(block, known.block_address_at))
        words(storage + known.nbytes_at)[0] = cpython.new_integer(nbytes)
        words(storage + known.block_at)[0] = block
    if cpython.has_raised():  # the pool is empty, or memory is short
        cpython.clear_error()
        cpython.release(storage if storage else block)
        return 0
    if not storage:
        cpython.release(cpython.call(known.return_block, address_of(args, 0), 1, 0))
        cpython.release(block)
    return storage


@helper
def _produced(state: int, launch: int, layout: int, ttype: int, args: Words, count: int) -> int:
    """The inputs are `args[3]` on. The first three words are for this function."""
    known = fields(Objects, state)
    args[1] = _field(layout, known.numel_at)
    numel, width = cpython.as_bits(args[1]), cpython.as_bits(_field(ttype, known.width_at))
    most = cpython.as_integer(_field(ttype, known.inline_bytes_at))
    if numel <= most and numel * width <= most:
        storage = cpython.call(known.inline_storage, 0, 0, 0)
        is_sized = storage != 0 and cpython.resize_bytearray(storage, numel * width) == 0
        args[2] = _kept(storage) if is_sized else 0
    else:
        is_host = most >= 0 and numel < _MOST_POOLED
        storage = _last_freed(state, args, numel * width) if is_host else 0
        args[0], args[2] = ttype, 0
        if not storage:
            storage = cpython.call(known.allocate, address_of(args, 0), 2, 0)
        if storage:
            args[2] = cpython.attribute(storage, known.address_name)
    address = result = 0
    if args[2]:
        address = cpython.call(launch, address_of(args, 1), count + 2 | _MAY_BORROW, 0)
        cpython.release(args[2])
    if address:
        result = cpython.new_instance(known.tensor, 0)
    if result:
        words(result + known.storage_at)[0], words(result + known.address_at)[0] = storage, address
        words(result + known.layout_at)[0] = _kept(layout)
        words(result + known.type_at)[0] = _kept(ttype)
    else:
        cpython.release(storage)
        cpython.release(address)
    return result


@registered()
@njit(**KERNEL)
def produce(state: int, args: Words, nargs: int) -> int:
    """`produce(launch, layout, ttype, *inputs)`."""
    memory = cpython.allocate(8 * nargs)
    if not memory:
        return cpython.raise_no_memory()
    for k in range(nargs):
        words(memory)[k] = args[k]
    state = cpython.bytes_address(state)
    result = _produced(state, args[0], args[1], args[2], words(memory), nargs - 3)
    cpython.free(memory)
    return result


@helper
def _describe(state: int, given: Words, key: Words) -> int:
    """Write the op, and then the type and layout of `out` and of each operand, into the key.

    If the only size in it is that of one standard layout, that is left out, and returned.
    """
    known = fields(Objects, state)
    key[0], shared, is_flat = given[0], 0, True
    for k in range(4, 0, -1):
        of, layout = _field(given[k], known.class_at), known.number
        if of == known.tensor:
            of, layout = _field(given[k], known.type_at), _field(given[k], known.layout_at)
        key[2 * k - 1], key[2 * k] = of, layout
        if k > 1 and not shared and layout != known.number and layout != known.scalar:
            shared = layout
        is_flat &= layout == shared or layout == known.number or (k > 1 and layout == known.scalar)
    if not (shared and is_flat and _field(shared, known.is_standard_at) == known.true):
        return 0
    for k in range(2, KEY_WORDS, 2):
        key[k] = known.flat if key[k] == shared else key[k]
    return shared


@helper
def _route(state: int, key: Words) -> int:
    """A tuple of the key and a `Route`: the one in the key's place in the table, or a new one."""
    known, mixed = fields(Objects, state), 0
    for k in range(KEY_WORDS):
        mixed = mixed * 31 + key[k]
    place = mixed * 0x61C8864680B583EB >> 40 & ROUTES - 1
    entry, differs = cpython.sequence_item(known.routes, place), 0
    for k in range(KEY_WORDS):
        differs |= words(entry + known.items_at)[k] ^ key[k]
    if differs:
        cpython.release(entry)
        entry = cpython.call(known.route, address_of(key, 0), KEY_WORDS, 0)
        if entry:
            cpython.set_list_item(known.routes, place, _kept(entry))
    return entry


@helper
def _packed(packer: int, value: Words, is_single: int) -> int:
    """What a packer makes of a value. An ordinary number for float32 is not worth the call."""
    if is_single:
        number = cpython.as_float(value[0])
        if number == -1 and cpython.has_raised():
            cpython.clear_error()
        elif abs(number) < _EXACT:
            single = stack(1)
            _write_single(address_of(single, 0), 0, number)
            return cpython.new_bytes(address_of(single, 0), 4)
    return cpython.call(packer, address_of(value, 0), 1, 0)


@helper
def _is_free(state: int, given: Words, reach: int) -> bool:
    """Whether `out` may be written, and no other operand lies within reach of it."""
    known, out = fields(Objects, state), given[1]
    writable = cpython.attribute(_field(out, known.storage_at), known.writable_name)
    cpython.release(writable)
    is_free, start = writable == known.true, cpython.as_bits(_field(out, known.address_at))
    for k in range(2, 5):
        if given[k] != out and _field(given[k], known.class_at) == known.tensor:
            is_free &= abs(cpython.as_bits(_field(given[k], known.address_at)) - start) >= reach
    return is_free


@helper
def _followed(state: int, route: Route, given: Words, layout: int) -> int:
    """The result, by a route that is known to be open."""
    known, args, done = fields(Objects, state), stack(6), 0
    if route.check != known.none:
        nothing = cpython.call(route.check, 0, 0, 0)
        if not nothing:
            return 0
        cpython.release(nothing)
    arity, singles = cpython.as_bits(route.arity), cpython.as_bits(route.singles)
    while done < arity:
        args[0], packer = given[2 + done], words(route.packers + known.items_at)[done]
        if _field(args[0], known.class_at) == known.tensor:
            args[0] = _field(args[0], known.address_at)
        if packer == known.none:
            args[3 + done] = _kept(args[0])
        else:
            args[3 + done] = _packed(packer, args, singles >> done & 1)
        if not args[3 + done]:
            break
        done += 1
    result, out = 0, given[1]
    if done == arity and out == known.none:
        result = _produced(state, route.launch, layout, route.ttype, args, arity)
    elif done == arity:
        args[1], args[2] = _field(layout, known.numel_at), _kept(_field(out, known.address_at))
        address = cpython.call(route.launch, address_of(args, 1), arity + 2 | _MAY_BORROW, 0)
        result = _kept(out) if address else 0
        cpython.release(address)
        cpython.release(args[2])
    for k in range(done):
        cpython.release(args[3 + k])
    return result


@registered()
@njit(**KERNEL)
def apply(state: int, args: Words, nargs: int) -> int:
    """`apply(op, out, a, b=0, c=0)`."""
    state = cpython.bytes_address(state)
    known, given, key = fields(Objects, state), stack(5), stack(KEY_WORDS)
    for k in range(5):
        given[k] = args[k] if k < nargs else known.zero
    if cpython.dict_size(known.recorders):
        pending = cpython.call(known.recorded, address_of(given, 0), 5, 0)
        if pending != known.none:
            return pending
        cpython.release(pending)

    shared = _kept(_describe(state, given, key))
    entry, result = _route(state, key), 0
    if entry:
        route = fields(Route, entry + known.items_at + 8 * KEY_WORDS)
        layout, is_open = shared if shared else route.layout, route.launch != known.none
        if is_open and given[1] != known.none:
            count = cpython.as_bits(_field(shared, known.numel_at)) if shared else 1
            is_open = _is_free(state, given, count * cpython.as_bits(route.reach))
        if is_open:
            result = _followed(state, route, given, layout)
        else:
            result = cpython.call(known.otherwise, address_of(given, 0), 5, 0)
    cpython.release(entry)
    cpython.release(shared)
    return result
