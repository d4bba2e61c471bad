"""One step of each kind of recurrent network.

Whatever does not depend on the state is computed first, for all steps at once. A step is then one
product and its gates. Each gate has at most three operands, which `apply` runs without Python.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.elementwise import apply
from ..._dispatch.runner import run
from ..._primitives.errors import UnsupportedDtype
from ..._primitives.gemm import BiasedMatmul, Matmul
from ..._scalar.library import gates
from ..._scalar.op import Op
from ..._scalar.rules import common
from ..._scalar.table import FLOATS
from ..._tensor.tensor import Tensor, check_tensor
from ..arguments import Tensors
from ..declaration import function
from ..elementwise.rounding import RELU
from ..elementwise.transcendental import TANH
from ..manipulation.splitting import chunk
from .layers import linear
from .padding import pad

_GATED_TANH = Op("gated_tanh", 2, gates.gated_tanh, common, FLOATS, called="lstm", is_long=True)
_GATED_SUM = Op("gated_sum", 3, gates.gated_sum, common, FLOATS, called="lstm", is_long=True)
_CANDIDATE = Op("candidate", 3, gates.tanh_of_gated_sum, common, FLOATS, called="gru", is_long=True)
_GATED_MIX = Op("gated_mix", 3, gates.gated_mix, common, FLOATS, called="gru", is_long=True)
_RECUR = BiasedMatmul("rnn")
_PROJECT = Matmul("lstm")


class Weights(NamedTuple):
    """The weights of one layer in one direction, under the ends of PyTorch's names."""

    ih: Tensor
    hh: Tensor
    bias_ih: Tensor | None = None
    bias_hh: Tensor | None = None
    hr: Tensor | None = None
    """An LSTM's projection of its hidden state."""


class Cell(NamedTuple):
    """A kind of network. Its state is the hidden one, which is also the output, and any others."""

    gates: int
    states: int
    prepare: Callable[[Tensor, Weights], Tensors]
    """From rows of inputs, the terms that steps need of them, with as many rows."""
    step: Callable[..., Tensors]
    """`step(weights.hh.T, *terms, *state)` is the next state."""

    def check(self, op: str, input: Tensor, state: Tensors, weights: Weights) -> None:
        """Refuse rows of inputs, a state and weights that do not fit together."""
        ttypes = [each._type for each in (input, *state, *weights) if each is not None]
        same_device(op, ttypes)
        same_dtype(op, *ttypes)
        if input.dtype not in FLOATS:
            raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}; call .float()")
        shown, hidden = state[0].shape[-1], state[-1].shape[-1]
        rows = self.gates * hidden
        shapes = (rows, input.shape[-1]), (rows, shown), (rows,), (rows,), (shown, hidden)
        for name, weight, shape in zip(weights._fields, weights, shapes):
            if weight is not None and weight._layout.shape != shape:
                raise RuntimeError(
                    f"{op}(): for an input size of {input.shape[-1]} and a hidden size of {hidden},"
                    f" weight {name} must have the shape {list(shape)}, got {list(weight.shape)}"
                )
        if weights.hr is None and shown != hidden:
            raise RuntimeError(f"{op}(): the states' sizes differ: {shown} and {hidden}")

    def advance(self, weights: Weights) -> Callable[..., Tensors]:
        """The function from `(*terms, *state)` to the next state."""
        step = partial(self.step, weights.hh.t())
        return step if weights.hr is None else partial(_project, step, weights.hr.t())

    def as_state(self, op: str, hx: Any) -> Tensors:
        """The tensors in an argument `hx`."""
        given = hx if self.states > 1 and isinstance(hx, list | tuple) else (hx,)
        if len(given) != self.states:
            raise RuntimeError(f"{op}(): hx must be {self.states} tensors, got {len(given)}")
        return tuple([check_tensor(each, op, "hx") for each in given])


def _prepare_sums(input: Tensor, weights: Weights) -> Tensors:
    first, second = weights.bias_ih, weights.bias_hh
    bias = second if first is None else first if second is None else first + second
    return (linear(input, weights.ih, bias),)


def _prepare_gru(input: Tensor, weights: Weights) -> Tensors:
    """The candidate's term stays apart, since the reset gate scales only what the state adds."""
    size = weights.hh.shape[1]
    terms, candidate = linear(input, weights.ih, weights.bias_ih).split([2 * size, size], 1)
    terms = pad(terms, (0, size))
    return terms if weights.bias_hh is None else terms.add_(weights.bias_hh), candidate


def _step_elman(activation: Op, recurrent: Tensor, terms: Tensor, hidden: Tensor) -> Tensors:
    return (apply(activation, None, run(_RECUR, hidden, recurrent, terms)),)


def _step_lstm(recurrent: Tensor, terms: Tensor, hidden: Tensor, cell: Tensor) -> Tensors:
    write, forget, candidate, show = chunk(run(_RECUR, hidden, recurrent, terms), 4, 1)
    cell = apply(_GATED_SUM, None, forget, cell, apply(_GATED_TANH, None, write, candidate))
    return apply(_GATED_TANH, None, show, cell), cell


def _step_gru(recurrent: Tensor, terms: Tensor, from_input: Tensor, hidden: Tensor) -> Tensors:
    reset, keep, from_hidden = chunk(run(_RECUR, hidden, recurrent, terms), 3, 1)
    candidate = apply(_CANDIDATE, None, reset, from_hidden, from_input)
    return (apply(_GATED_MIX, None, keep, hidden, candidate),)


def _project(step: Callable[..., Tensors], projection: Tensor, *operands: Tensor) -> Tensors:
    hidden, cell = step(*operands)
    return run(_PROJECT, hidden, projection), cell


ELMAN_TANH = Cell(gates=1, states=1, prepare=_prepare_sums, step=partial(_step_elman, TANH))
ELMAN_RELU = Cell(gates=1, states=1, prepare=_prepare_sums, step=partial(_step_elman, RELU))
LSTM = Cell(gates=4, states=2, prepare=_prepare_sums, step=_step_lstm)
GRU = Cell(gates=3, states=1, prepare=_prepare_gru, step=_step_gru)


def _run_cell(op: str, cell: Cell, input: Tensor, hx: Any, weights: Weights) -> Tensors:
    state = cell.as_state(op, hx)
    if any(each.ndim != 2 or len(each) != len(input) for each in (input, *state)):
        raise RuntimeError(
            f"{op}(): the input and hx must be matrices with one batch size, got the shapes "
            f"{[list(each.shape) for each in (input, *state)]}"
        )
    cell.check(op, input, state, weights)
    return cell.advance(weights)(*cell.prepare(input, weights), *state)


@function
def rnn_tanh_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """`tanh(linear(input, w_ih, b_ih) + linear(hx, w_hh, b_hh))`."""
    return _run_cell("rnn_tanh_cell", ELMAN_TANH, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))[0]


@function
def rnn_relu_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """`relu(linear(input, w_ih, b_ih) + linear(hx, w_hh, b_hh))`."""
    return _run_cell("rnn_relu_cell", ELMAN_RELU, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))[0]


@function
def lstm_cell(
    input: Tensor,
    hx: Sequence[Tensor],
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensors:
    """An LSTM's next `(h, c)`. The weights' rows are the input, forget, cell and output gates."""
    return _run_cell("lstm_cell", LSTM, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))


@function
def gru_cell(
    input: Tensor,
    hx: Tensor,
    w_ih: Tensor,
    w_hh: Tensor,
    b_ih: Tensor | None = None,
    b_hh: Tensor | None = None,
) -> Tensor:
    """A GRU's next state. The weights' rows are the reset, update and new gates."""
    return _run_cell("gru_cell", GRU, input, hx, Weights(w_ih, w_hh, b_ih, b_hh))[0]
