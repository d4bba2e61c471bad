"""Recurrent cells and networks, against their equations."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

NUMBERS = np.random.default_rng(0)
GATES = {"rnn_tanh": 1, "rnn_relu": 1, "gru": 3, "lstm": 4}
every_kind = pytest.mark.parametrize("kind", GATES)


def draw(*shape):
    return NUMBERS.standard_normal(shape, np.float32) / 2


def weights(kind, inputs, hidden=3):
    rows = GATES[kind] * hidden
    return [draw(rows, inputs), draw(rows, hidden), draw(rows), draw(rows)]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def step(kind, x, state, w_ih, w_hh, b_ih=0, b_hh=0):
    a, b = x @ w_ih.T + b_ih, state[0] @ w_hh.T + b_hh
    if kind == "lstm":
        i, f, g, o = np.split(a + b, 4, -1)
        cell = sigmoid(f) * state[1] + sigmoid(i) * np.tanh(g)
        return [sigmoid(o) * np.tanh(cell), cell]
    if kind == "gru":
        reset, keep, _ = np.split(sigmoid(a + b), 3, -1)
        return [(1 - keep) * np.tanh(a[..., -3:] + reset * b[..., -3:]) + keep * state[0]]
    return [np.tanh(a + b) if kind == "rnn_tanh" else np.maximum(a + b, 0)]


def scan(kind, sequence, state, params):
    outputs = []
    for x in sequence:
        state = step(kind, x, state, *params)
        outputs.append(state[0])
    return np.stack(outputs), state


def initial(kind, *shape):
    """A state as a list, and as the argument `hx`."""
    state = [draw(*shape) for _ in range(2 if kind == "lstm" else 1)]
    return state, state if kind == "lstm" else state[0]


@every_kind
def test_cells(kind):
    x, (state, hx), params = draw(2, 4), initial(kind, 2, 3), weights(kind, 4)
    for given in params, params[:3], params[:2]:
        gives = step(kind, x, state, *given)
        check_op(f"{kind}_cell", x, hx, *given, gives=gives if kind == "lstm" else gives[0])


@every_kind
def test_layers_of_a_padded_batch(kind):
    x, (state, hx) = draw(5, 2, 4), initial(kind, 2, 2, 3)
    first, second = weights(kind, 4), weights(kind, 3)
    middle, lower = scan(kind, x, [each[0] for each in state], first)
    output, upper = scan(kind, middle, [each[1] for each in state], second)
    last = list(map(np.stack, zip(lower, upper)))
    options = True, 2, 0.5, False, False
    check_op(kind, x, hx, first + second, *options, False, gives=[output, *last])
    gives = [output.swapaxes(0, 1), *last]
    check_op(kind, x.swapaxes(0, 1), hx, first + second, *options, batch_first=True, gives=gives)


@every_kind
def test_each_packed_sequence_runs_both_ways_as_if_alone(kind):
    x, (state, hx) = draw(4, 3, 4), initial(kind, 2, 3, 3)
    ahead, back = weights(kind, 4)[:2], weights(kind, 4)[:2]
    present = np.arange(4)[:, None] < [4, 2, 1]
    output, last = np.zeros((4, 3, 6), np.float32), np.zeros_like(state)
    for n, length in enumerate(present.sum(0)):
        for way, (params, order) in enumerate([(ahead, 1), (back, -1)]):
            start = [each[way, n] for each in state]
            found, last[:, way, n] = scan(kind, x[:length, n][::order], start, params)
            output[:length, n, 3 * way : 3 * way + 3] = found[::order]
    args = x[present], present.sum(1), hx, ahead + back, False, 1, 0.0, False, True
    check_op(kind, *args, gives=[output[present], *last])


def test_what_does_not_fit_is_refused():
    x, h, params = nt.ones(2, 1, 4), nt.ones(1, 1, 3), list(map(nt.tensor, weights("gru", 4)))
    options = True, 1, 0.0, False, False
    for message, call in {
        "one batch size": lambda: nt.gru_cell(x[:, 0], h[0], *params),
        "weight ih must have": lambda: nt.rnn_tanh_cell(x[0], h[0], *params),
        "hx must be 2 tensors": lambda: nt.lstm_cell(x[0], h[0], *params),
        "float64": lambda: nt.gru_cell(x[0], h[0].double(), *params),
        "must be 3-D": lambda: nt.gru(x[0], h, params, *options, False),
        "larger than 0": lambda: nt.gru(x[:0], h, params, *options, False),
        "hx must have the shape": lambda: nt.gru(x, h, params, *options, True),
        "expected 4 params": lambda: nt.gru(x, h, params[:3], *options, False),
        "never rise": lambda: nt.gru(nt.ones(3, 4), nt.tensor([1, 2]), h, params, *options),
    }.items():
        with pytest.raises(RuntimeError, match=message):
            call()
