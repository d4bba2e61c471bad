"""Division of small integers by a row's constant, as of pixels by 255, without the divider.

With r the rounded reciprocal of b, the product q = a r is corrected by its exact remainder to
q - (q b - a) r. That is the correctly rounded quotient (Brisebarre, Muller and Raina, 2004), so it
has a division's bits, provided that nothing overflows or underflows. An integer of 16 bits and a
divisor of moderate size see to that, and the divisor need be tested only once for a row.
"""

from ...._core.dtypes import Category, float32, int8, int16
from ...._jit import target
from ...._scalar.graph import Graph, Node
from ...._scalar.rules import Signature
from ...._scalar.table import COPY
from ..simd.flow import Variable, when
from ..simd.formats import Simd
from ..simd.graphs import Call
from ..simd.lanes import multiply_add
from ..simd.strides import keep_apart
from ..simd.value import Value

_MODERATE = 2.0**40
"""A divisor lies between this and its reciprocal. A negative one would give 0 the wrong sign."""


def with_quick_divisions(graph: Graph, inputs: list[Value]) -> Call:
    """A call with the same result, in which such quotients are computed first, as more inputs."""
    if not target.has_avx2():  # which comes with the fused multiply-add
        return graph, inputs
    integers = {
        k: k
        for k, of in enumerate(graph.inputs)
        if of._category is Category.INTEGER and of.itemsize <= 2 and inputs[k].lanes
    }
    divisors = [k for k, of in enumerate(graph.inputs) if of is float32 and not inputs[k].lanes]
    quotients: dict[int, Value] = {}
    for number, (op, (result, wanted), args) in enumerate(graph.nodes, len(inputs)):
        if result is not float32 or args[0] not in integers:
            continue
        source = integers[args[0]]
        if op is COPY:
            integers[number] = source
        elif op.name == "div" and wanted == (float32, float32) and args[1] in divisors:
            is_signed = graph.inputs[source] in (int8, int16)
            quotients[number] = _quotient(inputs[source], is_signed, inputs[args[1]])
    if not quotients:
        return graph, inputs

    nodes = [
        Node(COPY, Signature(float32, (float32,)), (len(inputs) + [*quotients].index(number),))
        if number in quotients
        else node._replace(args=tuple([k + len(quotients) * (k >= len(inputs)) for k in node.args]))
        for number, node in enumerate(graph.nodes, len(inputs))
    ]
    dtypes = graph.inputs + (float32,) * len(quotients)
    return Graph(dtypes, tuple(nodes)), [*inputs, *quotients.values()]


def _quotient(integers: Value, is_signed: bool, divisor: Value) -> Value:
    simd = Simd(float32, lanes=integers.lanes)
    dividend = simd.convert(integers) if is_signed else simd.convert_unsigned(integers)
    reciprocal = 1 / divisor
    guess = dividend * reciprocal
    quotient = Variable(multiply_add(-multiply_add(guess, divisor, -dividend), reciprocal, guess))
    with when(~((divisor > 1 / _MODERATE) & (divisor < _MODERATE))):
        keep_apart()
        quotient.value = dividend / divisor
    return quotient.value
