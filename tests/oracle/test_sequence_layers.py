"""Attention and recurrence with random options: values, strides, draws and the layers' states."""

import random

import pytest

from .compare import check

TOLERANCE = 2e-5


def check_seeded(rng, rounds, case, **how):
    """`case(torch, choose)` gets the same choices and the same draws on both libraries."""
    for seed in [rng.getrandbits(31) for _ in range(rounds)]:

        def run(torch, seed=seed):
            torch.manual_seed(seed)
            choices = random.Random(seed)
            with torch.no_grad():
                return case(torch, lambda *options: choices.choice(options))

        check(run, seed, rtol=TOLERANCE, **how)


def described(layer):
    state = layer.state_dict()
    return repr(layer), list(state), list(state.values())


def mask_of(torch, kind, *shape):
    """The first key is never hidden, since PyTorch's routes differ over a query that sees none."""
    hidden = torch.rand(shape) < 0.4
    hidden[..., 0] = False
    return {"bool": hidden, "float": torch.rand(shape).masked_fill(hidden, -torch.inf)}.get(kind)


def test_scaled_dot_product_attention(rng):
    def case(torch, choose):
        heads, groups, queries, size = 4, choose(4, 4, 2, 1), choose(1, 3), choose(8, 8, 5)
        query = torch.rand(2, queries, heads, 8).transpose(1, 2)
        key, value = torch.rand(2, groups, 6, 8), torch.rand(2, groups, 6, size)
        shape = choose((queries, 6), (2, 1, 1, 6), (heads, queries, 6), (2, heads, queries, 1))
        mask = choose(None, None, torch.rand(shape) < 0.5, torch.rand(shape))
        options = {"scale": choose(None, 2.0), "enable_gqa": choose(True, True, False)}
        return torch.nn.functional.scaled_dot_product_attention(
            query, key, value, mask, choose(0.0, 0.0, 0.3), choose(False, True), **options
        )

    check_seeded(rng, 100, case)


def test_grouped_mm(rng):
    def case(torch, choose):
        a, b = torch.rand(choose((3, 8, 8), (8, 8))), torch.rand(choose((3, 8, 8), (8, 8)))
        offs = torch.tensor([choose(0, 4), 4, 8], dtype=torch.int32)
        return torch.nn.functional.grouped_mm(a, b.mT, offs=choose(offs, offs, offs, None))

    check_seeded(rng, 20, case)


def test_multihead_attention(rng):
    def case(torch, choose):
        flags = [choose(False, True) for _ in range(3)]
        kdim, batch_first, batch = choose(4, 4, 3), choose(False, True), choose((), (2,), (2,))
        layer = torch.nn.MultiheadAttention(4, 2, 0.2, *flags, kdim, kdim, batch_first)
        query, key = [
            torch.rand(*batch, 3, size) if batch_first else torch.rand(3, *batch, size)
            for size in (4, kdim)
        ]
        key = choose(query, key) if kdim == 4 else key
        kind = choose("bool", "float")
        padding = mask_of(torch, choose(kind, None), *batch, 3)
        mask = mask_of(torch, choose(kind, None), *choose((), (4 if batch else 2,)), 3, 3)
        options = padding, choose(False, True), mask, choose(False, True)
        output, weights = layer.train(choose(False, True))(query, key, key, *options)
        return described(layer), output, weights

    check_seeded(rng, 80, case, strides=False)


def test_transformer(rng):
    def case(torch, choose):
        options = {name: choose(True, True, False) for name in ("batch_first", "bias")}
        options |= {"norm_first": choose(False, False, True), "activation": choose("relu", "gelu")}
        model = torch.nn.Transformer(12, choose(2, 2, 3), 2, 1, 8, **options)
        src, tgt = torch.rand(3, 3, 12), torch.rand(3, 3, 12)
        ends = torch.arange(3) >= torch.tensor([[2], [choose(2, 3)], [1]])
        padding = choose(ends, ends, (~ends).float().log(), mask_of(torch, "bool", 3, 3), None)
        masks = {"tgt_mask": model.generate_square_subsequent_mask(3)}
        output = model.train(choose(False, False, True))(
            src, tgt, src_key_padding_mask=padding, **masks
        )
        return described(model), output, model.encoder(src, src_key_padding_mask=padding)

    check_seeded(rng, 30, case)


@pytest.mark.parametrize("kind", ["RNN", "LSTM", "GRU"])
def test_recurrent_layers(rng, kind):
    def case(torch, choose):
        options = {name: choose(False, True) for name in ("bias", "batch_first", "bidirectional")}
        options |= {"num_layers": choose(1, 2), "dropout": choose(0, 0.4)}
        if kind != "GRU":
            options |= choose({}, {"proj_size": 2} if kind == "LSTM" else {"nonlinearity": "relu"})
        layer = getattr(torch.nn, kind)(3, 5, **options).train(choose(False, True))
        rnn, input = torch.nn.utils.rnn, torch.rand(4, 4, 3)
        packed = rnn.pack_padded_sequence(input, [2, 4, 1, 2], layer.batch_first, False)
        input = choose(input, input[0], packed)
        first, state = layer(input)
        second, state = layer(input, state)
        padded = input is packed and rnn.pad_packed_sequence(second, layer.batch_first, 7, 5)
        return described(layer), first, second, state, padded

    check_seeded(rng, 30, case)


@pytest.mark.parametrize("kind", ["RNNCell", "LSTMCell", "GRUCell"])
def test_cells(rng, kind):
    def case(torch, choose):
        options = choose({}, {"nonlinearity": "relu"}) if kind == "RNNCell" else {}
        cell = getattr(torch.nn, kind)(3, 5, choose(False, True), **options)
        input = torch.rand(choose((3,), (2, 3), (0, 3), (2, 4), (1, 2, 3)))
        return described(cell), cell(input, cell(input))

    check_seeded(rng, 12, case)
