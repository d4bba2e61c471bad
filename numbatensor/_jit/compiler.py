"""Compile a kernel with Numba into an object file that needs no part of Numba to run."""

import inspect
from collections.abc import Sequence
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.extending import is_jitted

from .._core.dtypes import Category, dtype
from . import registry, target
from .codegen.convert import value_type
from .codegen.machine import I64, KERNEL, NUMBA_TYPES
from .kernel import Kernel


def compile_kernel(kernel: Kernel, forms: list[str]) -> dict[str, bytes]:
    """For each level or form, the object code of `kernel.symbol`, a C function of 64-bit words."""
    codes, module = {}, None
    for form in forms:
        if module is None or not target.Writing.serves(form):
            target.Writing.begin(form)
            module = _translate(kernel)
            if numba.config.OPT < 3:
                _simplify(module, target.machine(form))
        codes[form] = _emit(kernel, module.clone(), form)
    return codes


def _translate(kernel: Kernel) -> Any:
    """An LLVM module with that one function for the outside."""
    if numba.config.DISABLE_JIT:
        raise RuntimeError(
            "numbatensor's kernels use raw pointers and cannot run uncompiled: "
            "unset NUMBA_DISABLE_JIT, or fill the cache first with `numbatensor warmup`"
        )
    function, constants = registry.definition(kernel), kernel.constants
    if not is_jitted(function):
        function, constants = function(*constants), ()
    parameters = list(inspect.signature(function.py_func).parameters.values())[len(constants) :]
    signature = (
        *[numba.types.literal(constant) for constant in constants],
        *[NUMBA_TYPES[parameter.annotation] for parameter in parameters],
    )
    function.compile(signature)

    code = llvm.parse_assembly(function.inspect_llvm(signature))
    code.link_in(_entry(function.overloads[signature], kernel.symbol, constants, code))
    for symbol in (*code.functions, *code.global_variables):
        if not symbol.is_declaration and symbol.name != kernel.symbol:
            symbol.linkage = "internal"
    return code


def _emit(kernel: Kernel, code: Any, level: str) -> bytes:
    machine = target.machine(level)
    _optimise(code, machine)
    # A call into Numba's runtime would abort a process that loads this from the cache.
    if kernel.cacheable and (needed := _runtime_calls(code)):
        raise RuntimeError(f"{kernel.symbol} raises or allocates, which a kernel cannot: {needed}")
    object_code: bytes = machine.emit_object(code)
    return object_code


def _pass_builder(machine: Any) -> Any:
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = numba.config.LOOP_VECTORIZE
    tuning.slp_vectorization = numba.config.SLP_VECTORIZE
    return llvm.create_pass_builder(machine, tuning)


def _simplify(code: Any, machine: Any) -> None:
    """Each function by itself, as Numba does first. Otherwise some selects end up as branches."""
    for function in code.functions:
        if not function.is_declaration:
            builder = _pass_builder(machine)
            builder.getFunctionPassManager().run(function, builder)


def _optimise(code: Any, machine: Any) -> None:
    """What is left to do. That is everything, where Numba has been told not to optimise."""
    builder = _pass_builder(machine)
    if numba.config.OPT < 3:
        passes = builder.getModulePassManager()
    else:
        passes = llvm.create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
    passes.run(code, builder)


def _runtime_calls(code: Any) -> list[str]:
    return [each.name for each in code.functions if each.name.startswith(("numba_", "NRT_"))]


def examine(function: Any, inputs: Sequence[dtype]) -> tuple[Category, bool]:
    """The category of what a user's scalar function returns, and whether it needs Numba to run."""
    signature = tuple(map(value_type, inputs))
    try:
        compiled = numba.njit(function, **KERNEL)
        compiled.compile(signature)
    except numba.core.errors.NumbaError as error:
        reason = "\n".join(str(error).strip().splitlines()[:12])
        raise TypeError(f"Numba cannot compile it for {list(inputs)}: {reason}") from None
    result = compiled.overloads[signature].signature.return_type
    classes = numba.types.Boolean, numba.types.Integer, numba.types.Float, numba.types.Complex
    for category, of in zip(Category, classes):
        if isinstance(result, of):
            code = llvm.parse_assembly(compiled.inspect_llvm(signature))
            _optimise(code, target.machine())
            return category, bool(_runtime_calls(code))
    raise TypeError(f"it must return one number, and returns {result}")


def _entry(compiled: Any, symbol: str, constants: tuple[Any, ...], code: Any) -> Any:
    """A module with the C function that calls `compiled` by Numba's own convention."""
    context, signature = compiled.target_context, compiled.signature
    module = ir.Module()
    module.triple, module.data_layout = code.triple, code.data_layout
    arity = len(signature.args) - len(constants)
    entry = ir.Function(module, ir.FunctionType(I64, [I64] * arity), symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    args = [
        builder.inttoptr(arg, context.get_value_type(of))
        if isinstance(of, numba.types.CPointer)
        else arg
        for arg, of in zip((*map(I64, constants), *entry.args), signature.args)
    ]
    callee = context.declare_function(module, compiled.fndesc)
    result_type = signature.return_type
    _, result = context.call_conv.call_function(builder, callee, result_type, signature.args, args)
    builder.ret(result if result.type == I64 else I64(0))
    return llvm.parse_assembly(str(module))
