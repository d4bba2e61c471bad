"""The kernel for a row of the op table, with its operands' casts."""

from typing import Any

from ...._core.arguments import Ints
from ...._jit.codegen.scalars import compilable
from ...._jit.registry import Variants, Wanted, registered
from ...._scalar.graph import Node, single
from ...._scalar.library.arithmetic import identity
from ..loops.access import cast, cuda, device, forbid_contraction, load
from ..loops.offsets import Int, indexer, over, thread_loop
from ..loops.sweeps import FLAT, NARROW
from .plan import map_kernel


def variants(function: str) -> Variants:
    """What to register for one of the functions that `map_kernel` can name."""

    def constants(wanted: Wanted) -> list[Any]:
        found = [map_kernel(typed, mode) for typed in wanted.typed_ops() for mode in (FLAT, NARROW)]
        return [each.constants for each in found if each.function == function]

    return constants


def _converter(stored: str, computed: str) -> Any:
    """A load or store converts by itself, so only a value of another dtype needs a cast."""
    if stored == computed:
        return identity

    @device
    def convert(value: Any) -> Any:
        return cast(value, computed)

    return convert


def _loader(address: Any, operand: int, stored: str) -> Any:
    return device(lambda operands, position: load(address(operands[operand], position), stored))


def _getter(at: int) -> Any:
    return device(lambda operands, position: operands[at])


def _append_input(fetch: Any, stored: str, wanted: str, earlier: Any) -> Any:
    """A function that gives the earlier inputs' values and then this one's."""
    convert = _converter(stored, wanted)

    @device
    def read(operands: Any, position: Any) -> Any:
        return earlier(operands, position) + (convert(fetch(operands, position)),)

    return read


@device
def _no_inputs(operands: Any, position: Any) -> Any:
    return ()


def _append_argument(arg: int, convert: Any, earlier: Any) -> Any:
    @device
    def pick(values: Any) -> Any:
        return earlier(values) + (convert(values[arg]),)

    return pick


def _append_node(node: Node, dtypes: list[str], earlier: Any) -> Any:
    """A function that gives the earlier values of a graph and then this node's."""
    function, result = compilable(node.op.function_for(node.signature)), node.signature.result._name
    arguments = device(lambda values: ())
    for arg, wanted in zip(node.args, node.signature.inputs):
        arguments = _append_argument(arg, _converter(dtypes[arg], wanted._name), arguments)

    @device
    def compute(operands: Any, position: Any) -> Any:
        values = earlier(operands, position)
        return values + (cast(function(*arguments(values)), result),)

    return compute


def evaluator(op: str, mode: str, signature: str, in_memory: str, given: Ints = ()) -> Any:
    """`evaluate(operands, position)`: the op's result there.

    `signature` and `in_memory` list dtype names, the output's first: as the op sees them, and as
    stored. The inputs in `given` are not loaded: their values follow the operands.
    """
    (result, *inputs), (_, *stored) = signature.split("-"), in_memory.split("-")
    graph, read = single(op, result, *inputs), _no_inputs
    for operand, (kept, wanted) in enumerate(zip(stored, inputs), 1):
        if operand in given:
            fetch = _getter(len(inputs) + 1 + given.index(operand))
        else:
            fetch = _loader(indexer(mode).address, operand, kept)
        read = _append_input(fetch, kept, wanted, read)

    dtypes = list(inputs)
    for node in graph.nodes:
        read = _append_node(node, dtypes, read)
        dtypes.append(node.signature.result._name)

    @device
    def evaluate(operands: Any, position: Any) -> Any:
        return read(operands, position)[-1]

    return evaluate


@registered(variants("table_op"))
def table_op(op: str, mode: str, signature: str, in_memory: str) -> Any:
    evaluate, (out, *stored) = evaluator(op, mode, signature, in_memory), in_memory.split("-")
    Shape, Operands, unravel, address = over(mode, 1 + len(stored))

    @device
    def compute(index: Any, shape: Any, operands: Any) -> Any:
        position = unravel(index, shape)
        return address(operands[0], position), evaluate(operands, position)

    sweep = thread_loop(compute, out)

    @cuda.jit
    def table_op(count: Int, shape: Shape, operands: Operands) -> None:
        forbid_contraction()
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands))

    return table_op
