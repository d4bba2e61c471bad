"""Make a tensor in compiled code.

Every kernel of this folder is a CPython function of the fast calling convention, whose first
argument holds an `Objects`. Objects are addresses, and 0 is an exception on its way up.
"""

from numba import njit

from ..._backends.cpu.runtime.memory import SLACK_SHIFT
from ..._jit.codegen import cpython
from ..._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, stack, words
from ..._jit.registry import registered
from .binding import Objects

MAY_BORROW = -1 << 63
"""In a count of arguments: the word before them is spare, so a bound method need not copy them."""
_POOLED_BELOW_ELEMENTS = 1 << 24
"""A larger tensor is allocated by Python, whose integers cannot overflow."""


@helper
def slot(instance: int, offset: int) -> int:
    """The object in one of an instance's slots, as a borrowed reference."""
    return words(instance + offset)[0]


@helper
def new_reference(instance: int) -> int:
    """A new reference to an object."""
    cpython.retain(instance)
    return instance


@helper
def _call_on(function: int, argument: int) -> None:
    """Call a function for its effect."""
    args = stack(1)
    args[0] = argument
    cpython.release(cpython.call(function, address_of(args, 0), 1, 0))


@helper
def _fits(state: int, block: int, nbytes: int) -> bool:
    """Whether an item of the pool is a block for this size, and has no more than one place."""
    known = fields(Objects, state)
    if block == known.none or cpython.as_bits(slot(block, known.offset.block_places)) != 1:
        return False
    capacity = cpython.as_bits(slot(block, known.offset.block_capacity))
    return nbytes <= capacity <= nbytes + (nbytes >> SLACK_SHIFT)


@helper
def _take_block(state: int, nbytes: int) -> int:
    """The usual cases of `memory._take`: the block that was freed last of those that fit, or 0."""
    known = fields(Objects, state)
    block = cpython.call(known.pop_block, 0, 0, 0)
    if block and not _fits(state, block, nbytes):
        _call_on(known.return_block, block)
        place = -1
        while block and not _fits(state, block, nbytes):
            cpython.release(block)
            place -= 1
            block = cpython.sequence_item(known.free_blocks, place)
        if block:
            _call_on(known.remove_block, block)
    if cpython.has_raised():  # none fits, or another thread was quicker
        cpython.clear_error()
        cpython.release(block)
        return 0
    return block


@helper
def _reuse_block(state: int, nbytes: int) -> int:
    """A storage on a block of the pool, or else 0."""
    known = fields(Objects, state)
    block = _take_block(state, nbytes)
    if not block:
        return 0
    storage = cpython.new_instance(known.pooled_storage_class, 0)
    if storage:
        cpython.hide_from_collector(storage)
        address = new_reference(slot(block, known.offset.block_address))
        words(storage + known.offset.pooled_finaliser)[0] = cpython.bind(known.return_block, block)
        words(storage + known.offset.pooled_address)[0] = address
        words(storage + known.offset.pooled_nbytes)[0] = cpython.new_integer(nbytes)
        words(storage + known.offset.pooled_block)[0] = block
    if cpython.has_raised():  # memory is short
        cpython.clear_error()
        cpython.release(storage if storage else block)
        return 0
    return storage


@helper
def new_tensor(state: int, layout: int, ttype: int) -> int:
    """An uninitialised tensor of a dense layout."""
    known = fields(Objects, state)
    count = slot(layout, known.offset.layout_numel)
    numel = cpython.as_bits(count)
    nbytes = numel * cpython.as_bits(slot(ttype, known.offset.type_width))
    inline_bytes = cpython.as_integer(slot(ttype, known.offset.type_inline_bytes))
    address = 0
    if numel <= inline_bytes and nbytes <= inline_bytes:
        storage = cpython.call(known.inline_storage_class, 0, 0, 0)
        if storage and cpython.resize_bytearray(storage, nbytes) == 0:
            address = cpython.new_integer(cpython.bytearray_address(storage) if numel else storage)
    else:
        is_host = inline_bytes >= 0
        may_reuse = is_host and numel < _POOLED_BELOW_ELEMENTS
        storage = _reuse_block(state, nbytes) if may_reuse else 0
        if not storage:
            args = stack(2)
            args[0], args[1] = ttype, count
            storage = cpython.call(known.allocate, address_of(args, 0), 2, 0)
        if storage:
            address = cpython.attribute(storage, known.address_name)
    tensor = cpython.new_instance(known.tensor_class, 0) if address else 0
    if not tensor:
        cpython.release(storage)
        cpython.release(address)
        return 0
    words(tensor + known.offset.tensor_storage)[0] = storage
    words(tensor + known.offset.tensor_address)[0] = address
    words(tensor + known.offset.tensor_layout)[0] = new_reference(layout)
    words(tensor + known.offset.tensor_type)[0] = new_reference(ttype)
    words(tensor + known.offset.tensor_base)[0] = new_reference(known.none)
    return tensor


@helper
def call_launch(state: int, launch: int, args: Words, count: int) -> bool:
    """Call a launch on `count` arguments from `args[1]` on. If it fails, raise."""
    outcome = cpython.call(launch, address_of(args, 1), count | MAY_BORROW, 0)
    succeeded = outcome != 0 and cpython.is_true(outcome) == 1
    if outcome and not succeeded:
        cpython.call(fields(Objects, state).refuse, 0, 0, 0)
    cpython.release(outcome)
    return succeeded


@helper
def launch_into_new(
    state: int, launch: int, layout: int, ttype: int, args: Words, inputs: int
) -> int:
    """A new tensor, written by a launch. The inputs are `args[3]` on, after spare words."""
    known = fields(Objects, state)
    result = new_tensor(state, layout, ttype)
    if result:
        args[1] = slot(layout, known.offset.layout_numel)
        args[2] = slot(result, known.offset.tensor_address)
        if not call_launch(state, launch, args, inputs + 2):
            cpython.release(result)
            return 0
    return result


@registered()
@njit(**KERNEL)
def empty(state: int, args: Words, nargs: int) -> int:
    """`empty(layout, ttype)`."""
    return new_tensor(cpython.bytes_address(state), args[0], args[1])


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
    result = launch_into_new(state, args[0], args[1], args[2], words(memory), nargs - 3)
    cpython.free(memory)
    return result
