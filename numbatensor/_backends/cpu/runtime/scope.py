"""The call of a compiled function. In Python, entering and leaving would cost half a small op.

No signal is delivered in compiled code, so a Ctrl-C cannot leave a thread marked as inside a call.
"""

from numba import njit

from ...._jit.codegen import cpython
from ...._jit.codegen.machine import KERNEL, Words, address_of, fields, helper, stack
from ...._jit.registry import registered
from .scope_plan import ScopeState


@helper
def _finish(state: ScopeState, thread: int, result: int) -> int:
    """Finish and remove a thread's recorder, if it has one. An error replaces the result."""
    error = stack(3)
    cpython.fetch_error(address_of(error, 0), address_of(error, 1), address_of(error, 2))
    if cpython.dict_contains(state.recorders, thread):
        nothing = cpython.call(state.finish, 0, 0, 0)
        cpython.release(nothing)
        if not nothing:
            for k in range(3):
                cpython.release(error[k])
            cpython.fetch_error(address_of(error, 0), address_of(error, 1), address_of(error, 2))
            cpython.release(result)
            result = 0
        cpython.delete_dict_item(state.recorders, thread)
    cpython.restore_error(error[0], error[1], error[2])
    return result


@registered()
@njit(**KERNEL)
def call_in_scope(bound: int, args: Words, nargs: int, keywords: int) -> int:
    """`call_in_scope((function, value), *args, **kwargs)`, as a CPython function.

    For the time of the call, `scopes` has the value under this thread, unless it has one already.
    """
    state = fields(ScopeState, cpython.bytes_address(bound))
    function, value = cpython.tuple_item(args[0], 0), cpython.tuple_item(args[0], 1)
    thread = cpython.new_unsigned(cpython.thread_ident())
    if not thread:
        return 0
    result = 0
    if cpython.dict_contains(state.scopes, thread):
        result = cpython.call(function, address_of(args, 1), nargs - 1, keywords)
    elif cpython.set_dict_item(state.scopes, thread, value) == 0:
        result = cpython.call(function, address_of(args, 1), nargs - 1, keywords)
        if cpython.dict_size(state.recorders):
            result = _finish(state, thread, result)
        cpython.delete_dict_item(state.scopes, thread)
    cpython.release(thread)
    return result
