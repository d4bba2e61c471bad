"""The kernel behind `plan_new` and `plan_in_place`. `_dispatch/planning.py` has their meaning.

Every new shape comes through here, so the specs are made and the implementations are called with no
Python in between.
"""

from numba import njit

from ..._jit.codegen import cpython
from ..._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, stack, words
from ..._jit.registry import registered
from .binding import KEY_HEAD, MOST_RESULTS, Objects
from .tensors import new_reference, slot

_CLASS, _PRIMITIVE = 0, 1
"""Places in a key."""
_CHARGE_ABOVE_OPERANDS = 12
"""The key and the plan of a longer `cat` are large enough for Python to charge for them."""


@helper
def _new_record(state: int, record_class: int, first: int, second: int, third: int) -> int:
    """A named tuple of three fields, as a `Spec` and a `Plan` are."""
    offset = fields(Objects, state).offset
    record = cpython.new_instance(record_class, 3)
    if record:
        items = words(record + offset.tuple_items)
        items[0], items[1], items[2] = (
            new_reference(first),
            new_reference(second),
            new_reference(third),
        )
        if offset.tuple_hash:
            words(record + offset.tuple_hash)[0] = -1  # which says that it is not known
    return record


@helper
def _new_spec(state: int, ttype: int, layout: int, number: int) -> int:
    boxed = cpython.new_integer(number)
    spec = (
        _new_record(state, fields(Objects, state).spec_class, ttype, layout, boxed) if boxed else 0
    )
    cpython.release(boxed)
    return spec


@helper
def _number_results(state: int, declared: int, operands: int) -> int:
    """A tuple of the declared specs, each with its slot."""
    known = fields(Objects, state)
    count = cpython.tuple_size(declared)
    results = cpython.new_tuple(count) if count >= 0 else 0
    for k in range(count if results else 0):
        spec = cpython.tuple_item(declared, k)
        if spec == known.none:
            spec = new_reference(spec)
        else:
            ttype, layout = cpython.tuple_item(spec, 0), cpython.tuple_item(spec, 1)
            spec = _new_spec(state, ttype, layout, k and operands + k)
        if not spec:
            cpython.release(results)
            return 0
        cpython.set_tuple_item(results, k, spec)
    return results


@helper
def _apply_rules(state: int, key: Words, specs: Words, operands: int) -> int:
    """Call the primitive's `results` or `check`, and give the results' specs."""
    known = fields(Objects, state)
    makes_results = known.makes_results == known.true
    if not (makes_results or cpython.has_attribute(key[_CLASS], known.check_name)):
        return cpython.new_tuple(0)
    rule = cpython.attribute(key[_CLASS], known.results_name if makes_results else known.check_name)
    specs[-1] = key[_PRIMITIVE]
    declared = cpython.call(rule, address_of(specs, -1), 1 + operands, 0) if rule else 0
    results = 0
    if declared:
        results = (
            _number_results(state, declared, operands) if makes_results else cpython.new_tuple(0)
        )
    cpython.release(declared)
    cpython.release(rule)
    return results


@helper
def _has_elements(state: int, specs: Words, count: int) -> bool:
    known = fields(Objects, state)
    for k in range(count):
        if specs[k] != known.none:
            layout = cpython.tuple_item(specs[k], 1)
            if cpython.as_bits(slot(layout, known.offset.layout_numel)):
                return True
    return False


@helper
def _ask_implementations(state: int, key: Words, specs: Words, count: int) -> int:
    """What the first implementation that accepts these specs gives, or else None."""
    known = fields(Objects, state)
    query = stack(2)
    query[0], query[1] = cpython.tuple_item(specs[0], 0), key[_CLASS]
    implementations = cpython.call(known.implementations, address_of(query, 0), 2, 0)
    if not implementations:
        return 0
    specs[-1] = key[_PRIMITIVE]
    found = new_reference(known.none)
    for k in range(cpython.tuple_size(implementations)):
        if found == known.none:
            cpython.release(found)
            implementation = cpython.tuple_item(implementations, k)
            found = cpython.call(implementation, address_of(specs, -1), 1 + count, 0)
    cpython.release(implementations)
    return found


@helper
def _plain_launch(state: int, found: int, specs: Words, count: int) -> int:
    """The launch that an implementation gave, if it takes the tensors as they are; or else 0."""
    known = fields(Objects, state)
    if slot(found, known.offset.class_of) != known.staged_class:
        return found if found != known.none else 0
    wanted = cpython.tuple_item(found, 1)
    for k in range(cpython.tuple_size(wanted)):
        spec = cpython.tuple_item(wanted, k)
        is_given = slot(spec, known.offset.class_of) != known.spec_class
        for given in range(count):
            is_given |= spec == specs[given]
        if not is_given:
            return 0
    return cpython.tuple_item(found, 0)


@helper
def _choose(state: int, key: Words, results: int, specs: Words, operands: int) -> int:
    """The plan, given the specs. There is room before those of the operands."""
    known = fields(Objects, state)
    made = cpython.tuple_size(results)
    all_specs = words(address_of(specs, -made))
    for k in range(made):
        all_specs[k] = cpython.tuple_item(results, k)
    if _has_elements(state, all_specs, max(made, 1)):
        found = _ask_implementations(state, key, all_specs, made + operands)
    else:
        found = new_reference(known.skip)
    is_overdrawn = cpython.call(known.is_overdrawn, 0, 0, 0) if found else 0
    plan = launch = 0
    if is_overdrawn and is_overdrawn != known.true and operands <= _CHARGE_ABOVE_OPERANDS:
        launch = _plain_launch(state, found, all_specs, made + operands)
    if launch:
        plan = _new_record(state, known.plan_class, known.none, launch, results)
    elif is_overdrawn:
        specs[-3], specs[-2], specs[-1] = found, results, key[_PRIMITIVE]
        plan = cpython.call(known.complete, address_of(specs, -3), 3 + operands, 0)
    cpython.release(is_overdrawn)
    cpython.release(found)
    return plan


@registered()
@njit(**KERNEL)
def plan(state: int, key: Words, nargs: int) -> int:
    """`plan(*key)`."""
    state = cpython.bytes_address(state)
    known = fields(Objects, state)
    operands = (nargs - KEY_HEAD) // 2
    room = cpython.allocate(8 * (1 + MOST_RESULTS + operands))
    if not room:
        return cpython.raise_no_memory()
    specs = words(room + 8 * (1 + MOST_RESULTS))
    first_slot = int(known.makes_results == known.true)
    made = 0
    while made < operands:
        ttype, layout = key[KEY_HEAD + 2 * made], key[KEY_HEAD + 2 * made + 1]
        if ttype == known.none_class:
            specs[made] = new_reference(known.none)
        else:
            specs[made] = _new_spec(state, ttype, layout, first_slot + made)
        if not specs[made]:
            break
        made += 1
    results = _apply_rules(state, key, specs, operands) if made == operands else 0
    found = _choose(state, key, results, specs, operands) if results else 0
    cpython.release(results)
    for k in range(made):
        cpython.release(specs[k])
    cpython.free(room)
    return found
