"""How a task reads its job: by the same records from which its plan made it."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from ...._jit.codegen.machine import I64, load_record, record_type
from .abi import OPERANDS_AT, PARAMS_AT


@intrinsic
def params_of(_: Any, record: Any, job: Any) -> Any:
    """`params_of(Params, job)`: the record that the plan gave as `params`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        program = builder.load(builder.inttoptr(args[1], I64.as_pointer()))
        start = builder.add(program, I64(PARAMS_AT))
        return load_record(context, builder, signature.return_type, start)

    return record_type(record.instance_class)(record, types.int64), emit


@intrinsic
def operands_of(_: Any, record: Any, job: Any) -> Any:
    """`operands_of(Operands, job)`: the plan's record of operands, with an integer for each.

    A tensor or a buffer gives its address, an int gives itself, and None gives 0.
    """
    fields = record.instance_class._fields
    result = types.NamedUniTuple(types.int64, len(fields), record.instance_class)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return load_record(context, builder, result, builder.add(args[1], I64(OPERANDS_AT)))

    return result(record, types.int64), emit
