"""Recurrent networks over whole sequences.

All run on packed data: the rows of every sequence's first step, then those of the second, and so
on. A padded batch is the case in which no step has fewer rows than the one before.
"""

from collections.abc import Sequence
from typing import Any

from ..._dispatch.copying import clone_of, copy_into
from ..._tensor.tensor import Tensor, check_tensor
from ..arguments import Tensors
from ..declaration import function
from ..manipulation.joining import cat, stack
from .cells import ELMAN_RELU, ELMAN_TANH, GRU, LSTM, Cell, Weights
from .dropout import dropout as drop
from .sequences import step_sizes


@function
def rnn_tanh(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n)` of an Elman network with tanh. It takes the arguments of `gru`."""
    return _run("rnn_tanh", ELMAN_TANH, args, kwargs)


@function
def rnn_relu(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n)` of an Elman network with ReLU. It takes the arguments of `gru`."""
    return _run("rnn_relu", ELMAN_RELU, args, kwargs)


@function
def lstm(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n, c_n)` of an LSTM. It takes the arguments of `gru`, with a pair for `hx`."""
    return _run("lstm", LSTM, args, kwargs)


@function
def gru(*args: Tensor | Any, **kwargs: Any) -> Tensors:
    """`(output, h_n)` of a GRU, for a padded batch or a packed one:

        gru(input, hx, params, has_biases, num_layers, dropout, train, bidirectional, batch_first)
        gru(data, batch_sizes, hx, params, has_biases, num_layers, dropout, train, bidirectional)

    `params` has the weights in the order of the layer's `parameters()`.
    """
    return _run("gru", GRU, args, kwargs)


def _run(op: str, cell: Cell, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Tensors:
    has_sizes = len(args) > 1 and isinstance(args[1], Tensor) and args[1].ndim == 1
    form = _run_packed if has_sizes or "batch_sizes" in kwargs else _run_padded
    return form(op, cell, *args, **kwargs)


def _run_padded(
    op: str,
    cell: Cell,
    input: Tensor,
    hx: Any,
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
) -> Tensors:
    if check_tensor(input, op, "input").ndim != 3:
        raise RuntimeError(f"{op}(): the input must be 3-D, got the shape {list(input.shape)}")
    if batch_first:
        input = input.transpose(0, 1)
    steps, batch, _ = input.shape
    if not steps:
        raise RuntimeError(f"{op}(): Expected sequence length to be larger than 0")
    layers = _as_layers(op, params, has_biases, num_layers, bidirectional)
    rows = input.flatten(0, 1)
    output, *last = _run_layers(op, cell, rows, [batch] * steps, hx, layers, dropout * train)
    output = output.unflatten(0, (steps, batch))
    return output.transpose(0, 1) if batch_first else output, *last


def _run_packed(
    op: str,
    cell: Cell,
    data: Tensor,
    batch_sizes: Tensor,
    hx: Any,
    params: Sequence[Tensor],
    has_biases: bool,
    num_layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
) -> Tensors:
    if check_tensor(data, op, "data").ndim != 2:
        raise RuntimeError(f"{op}(): packed data must be 2-D, got the shape {list(data.shape)}")
    layers = _as_layers(op, params, has_biases, num_layers, bidirectional)
    sizes = step_sizes(op, data, batch_sizes)
    return _run_layers(op, cell, data, sizes, hx, layers, dropout * train)


def _as_layers(
    op: str, params: Sequence[Tensor], has_biases: bool, num_layers: int, bidirectional: bool
) -> list[list[Weights]]:
    """For each layer, the weights of each direction."""
    directions = 2 if bidirectional else 1
    names = ["ih", "hh", "bias_ih", "bias_hh"] if has_biases else ["ih", "hh"]
    if op == "lstm" and len(params) == num_layers * directions * (len(names) + 1):
        names.append("hr")
    if num_layers < 1 or len(params) != num_layers * directions * len(names):
        raise RuntimeError(
            f"{op}(): expected {len(names)} params for each of {num_layers} layers and "
            f"{directions} directions, got {len(params)}"
        )
    rest = (check_tensor(each, op, "params") for each in params)
    return [
        [Weights(**dict(zip(names, rest))) for _ in range(directions)] for _ in range(num_layers)
    ]


def _run_layers(
    op: str,
    cell: Cell,
    rows: Tensor,
    sizes: list[int],
    hx: Any,
    layers: list[list[Weights]],
    dropout: float,
) -> Tensors:
    """The last layer's rows, and then each last state, stacked over layers and directions."""
    initial = cell.as_state(op, hx)
    count = len(layers) * len(layers[0])
    if any(each.shape[:-1] != (count, sizes[0]) for each in initial):
        raise RuntimeError(
            f"{op}(): hx must have the shape ({count}, {sizes[0]}, hidden_size), "
            f"got {[list(each.shape) for each in initial]}"
        )
    states = zip(*initial)
    last = []
    for depth, layer in enumerate(layers):
        if depth and dropout:
            rows = drop(rows, dropout)
        outputs = []
        for weights, backwards, state in zip(layer, (False, True), states):
            cell.check(op, rows, state, weights)
            output, state = _scan(cell, weights, rows, sizes, state, backwards)
            outputs.append(output)
            last.append(state)
        rows = cat(outputs, 1) if len(outputs) > 1 else outputs[0]
    return rows, *map(stack, zip(*last))


def _scan(
    cell: Cell, weights: Weights, rows: Tensor, sizes: list[int], initial: Tensors, backwards: bool
) -> tuple[Tensor, Tensors]:
    """One layer in one direction: its rows of output, and the last state of each sequence."""
    advance = cell.advance(weights)
    order = slice(None, None, -1 if backwards else 1)
    steps = list(zip(sizes, *[terms.split(sizes) for terms in cell.prepare(rows, weights)]))
    whole = state = tuple(map(clone_of, initial))
    running, outputs = sizes[0], []
    for size, *terms in steps[order]:
        if size != running:  # sequences end here or, going backwards, begin
            _store(whole, state)
            state, running = tuple([each[:size] for each in whole]), size
        state = advance(*terms, *state)
        outputs.append(state[0])
    _store(whole, state)
    return cat(outputs[order]), whole


def _store(whole: Tensors, state: Tensors) -> None:
    """Write the state of the running sequences, which are the first, to that of the batch."""
    for target, source in zip(whole, state):
        copy_into(target[: len(source)], source)
