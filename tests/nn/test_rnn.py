"""Recurrent layers. `tests/ops/nn/test_recurrent.py` has their equations."""

import copy
import pickle

import pytest

import numbatensor as nt
from numbatensor import nn
from numbatensor.nn.utils import rnn
from numbatensor.testing import assert_close

X = nt.linspace(-2, 2, 24).view(4, 3, 2).sin()


def hidden(state):
    return state[0] if isinstance(state, tuple) else state


@pytest.mark.parametrize(
    ("kind", "options"), [("RNN", {}), ("RNN", {"nonlinearity": "relu"}), ("LSTM", {}), ("GRU", {})]
)
def test_a_layer_is_its_cell_at_each_step(kind, options):
    layer, cell = getattr(nn, kind)(2, 5, **options), getattr(nn, f"{kind}Cell")(2, 5, **options)
    cell.load_state_dict({name[:-3]: weight for name, weight in layer.state_dict().items()})
    output, last = layer(X)
    state = alone = None
    for x, expected in zip(X, output):
        state, alone = cell(x, state), cell(x[1], alone)
        assert_close(hidden(state), expected)
        assert_close(hidden(alone), expected[1])
    assert_close(hidden(last), output[-1:])


def test_packed_sequences_keep_their_order_and_their_states():
    lstm = nn.LSTM(2, 5, 2, batch_first=True, bidirectional=True, proj_size=3)
    sequences, (h, c) = [X[:2, 0], X[:, 1], X[:3, 2]], (nt.randn(4, 3, 3), nt.randn(4, 3, 5))
    packed, (h_n, c_n) = lstm(rnn.pack_sequence(sequences, enforce_sorted=False), (h, c))
    for n, output in enumerate(rnn.unpack_sequence(packed)):
        assert_close((output, (h_n[:, n], c_n[:, n])), lstm(sequences[n], (h[:, n], c[:, n])))


def test_a_projection_follows_the_output_gate():
    lstm = nn.LSTM(2, 5, bias=False, proj_size=3)
    h, c = nt.lstm_cell(X[0], [nt.zeros(3, 5)] * 2, lstm.weight_ih_l0, nt.zeros(20, 5))
    assert_close(lstm(X[:1])[1], ((h @ lstm.weight_hr_l0.T)[None], c[None]))


def test_dropout_lies_between_layers_and_only_in_training():
    gru = nn.GRU(2, 5, 2, dropout=1.0)
    assert_close(gru(X)[0], gru(-X)[0])
    assert not gru(X)[1][0].allclose(gru(-X)[1][0])
    assert not gru.eval()(X)[0].allclose(gru(-X)[0])
    with pytest.warns(UserWarning, match="between layers"):
        nn.GRU(2, 5, dropout=0.5)


def test_the_weights_follow_the_attributes():
    layer = nn.RNN(2, 2, 1, "relu", False)
    layer.weight_ih_l0 = nn.Parameter(nt.eye(2))
    del layer.weight_hh_l0
    layer.weight_hh_l0 = nt.zeros(2, 2)
    layer.flatten_parameters()
    assert layer.all_weights[0][1] is layer._flat_weights[1] is layer.weight_hh_l0
    for each in layer, copy.deepcopy(layer), pickle.loads(pickle.dumps(layer)):
        assert_close(each(X)[0], X.relu())
    layer._flat_weights = [nn.Parameter(-nt.eye(2)), layer.weight_hh_l0]
    assert_close(layer(X)[0], (-X).relu())


def test_weight_norm_applies_at_every_call():
    layer = nn.utils.parametrizations.weight_norm(nn.RNN(2, 2, bias=False), "weight_ih_l0")
    assert layer(X)[0].any()
    layer.parametrizations.weight_ih_l0.original0.zero_()
    assert not layer(X)[0].any()


def test_bases_and_shapes_without_values():
    assert repr(nn.RNNBase("GRU", 2, 3, 2, False)) == "RNNBase(2, 3, num_layers=2, bias=False)"
    assert nn.RNNCellBase(2, 3, True, 5).bias_hh.shape == (15,)
    output, (_, c) = nn.LSTM(2, 5, bidirectional=True, device="meta")(X.to("meta"))
    assert (output.shape, c.shape, c.is_meta) == ((4, 3, 10), (2, 3, 5), True)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: nn.GRU(2, 0), ValueError, "hidden_size"),
        (lambda: nn.GRU(2, 3, bias=1), TypeError, "bias"),
        (lambda: nn.GRU(2, 3, proj_size=1), ValueError, "only an LSTM"),
        (lambda: nn.LSTM(2, 3, proj_size=3), ValueError, "in 0..2"),
        (lambda: nn.LSTM(2, 3, dropout=2), ValueError, "from 0 to 1"),
        (lambda: nn.RNN(2, 3, nonlinearity="gelu"), ValueError, "gelu"),
        (lambda: nn.GRU(2, 3)(X[None]), ValueError, "2-D or 3-D"),
        (lambda: nn.GRU(2, 3)(X.double()), ValueError, r"input.to\(torch.float32\)"),
        (lambda: nn.GRU(5, 3)(X), RuntimeError, "the size 5"),
        (lambda: nn.GRU(2, 3)(X, nt.ones(1, 1, 3)), RuntimeError, "Expected hidden size"),
        (lambda: nn.GRUCell(2, 3)(X), ValueError, "1-D or 2-D"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
