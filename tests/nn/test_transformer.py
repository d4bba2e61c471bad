"""Multi-head attention, and the transformer's layers."""

import math
import pickle

import pytest

import numbatensor as nt
import numbatensor.nn.functional as F
from numbatensor import nn
from numbatensor.testing import assert_close

X = nt.linspace(0, 40, 24).view(2, 3, 4).sin()
MEMORY = nt.linspace(0, 50, 40).view(2, 5, 4).cos()
PADDING = nt.tensor([[False, False, True], [False, False, False]])
CAUSAL = nt.full((3, 3), -math.inf).triu(1)


def test_each_head_attends_with_its_part_of_the_projections():
    layer = nn.MultiheadAttention(4, 2, batch_first=True)
    layer.in_proj_bias.normal_()
    for source in X, MEMORY:
        weights, biases = layer.in_proj_weight.chunk(3), layer.in_proj_bias.chunk(3)
        q, k, v = (F.linear(*x).chunk(2, -1) for x in zip((X, source, source), weights, biases))
        shares = [(q[n] @ k[n].mT / 2**0.5).softmax(-1) for n in range(2)]
        output = layer.out_proj(nt.cat([shares[n] @ v[n] for n in range(2)], -1))
        assert_close(layer(X, source, source), (output, (shares[0] + shares[1]) / 2))
        assert_close(layer(X, source, source, need_weights=False), (output, None))
        alone = layer(X[1], source[1], source[1], average_attn_weights=False)
        assert_close(alone, (output[1], nt.stack(shares)[:, 1]))


def test_masks_hide_keys_but_never_the_added_ones():
    layer = nn.MultiheadAttention(4, 2, 0, True, True, True, 3, 2, batch_first=True)
    inputs, masks = (X, X[..., :3], X[..., :2]), {"key_padding_mask": PADDING}
    output, weights = layer(*inputs, attn_mask=(CAUSAL < 0).expand(4, 3, 3), **masks)
    assert_close(weights == 0, F.pad((CAUSAL < 0) | PADDING[:, None], (0, 2)))
    assert_close(layer(*inputs, attn_mask=CAUSAL < 0, need_weights=False, **masks)[0], output)
    merged, kind = layer.merge_masks(CAUSAL < 0, PADDING, X)
    assert kind == 2 and merged[:, 1].equal(weights[..., :3] == 0)


def test_static_keys_and_values_replace_the_projected():
    x, eye, static = X.transpose(0, 1), nt.eye(4), {"static_k": MEMORY, "static_v": -MEMORY}
    output, _ = F.multi_head_attention_forward(
        x, x, x, 4, 1, eye.repeat(3, 1), None, None, None, False, 0.0, eye, None, **static
    )
    assert_close(output.transpose(0, 1), F.scaled_dot_product_attention(X, MEMORY, -MEMORY))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"attn_mask": CAUSAL[:1]}, RuntimeError, r"shape \[3, 3\]"),
        ({"attn_mask": CAUSAL[None, None]}, AssertionError, "2 or 3 dimensions"),
        ({"key_padding_mask": PADDING[:1]}, AssertionError, r"shape \[2, 3\]"),
        ({"key_padding_mask": PADDING.long()}, AssertionError, "bool or floating"),
        ({"is_causal": True}, RuntimeError, "needs an attn_mask"),
        ({"value": MEMORY}, AssertionError, "one length"),
        ({"query": X[:1]}, RuntimeError, "batches of 1 and 2"),
        ({"query": X[..., :2]}, AssertionError, "of the size 4"),
    ],
)
def test_bad_arguments(options, error, message):
    layer = nn.MultiheadAttention(4, 2, batch_first=True)
    with pytest.raises(error, match=message):
        layer(**{"query": X, "key": X, "value": X} | options)


def feed_forward(layer, x):
    return layer.linear2(F.gelu(layer.linear1(x)))


def test_the_blocks_of_each_layer():
    layer = nn.TransformerEncoderLayer(4, 2, 8, activation="gelu", batch_first=True).eval()
    x = layer.norm1(X + layer.self_attn(X, X, X, attn_mask=CAUSAL)[0])
    assert_close(layer(X, CAUSAL, is_causal=True), layer.norm2(x + feed_forward(layer, x)))

    layer = nn.TransformerDecoderLayer(4, 2, 8, 0, F.gelu, batch_first=True, norm_first=True)
    x = X + layer.self_attn(*[layer.norm1(X)] * 3, PADDING)[0]
    x = x + layer.multihead_attn(layer.norm2(x), MEMORY, MEMORY)[0]
    found = layer(X, MEMORY, tgt_key_padding_mask=PADDING)
    assert_close(found, x + feed_forward(layer, layer.norm3(x)))
    assert_close(nn.TransformerDecoder(layer, 2)(X, MEMORY), layer(layer(X, MEMORY), MEMORY))


def test_an_encoder_gives_zeros_where_pytorch_drops_the_padding():
    layer = nn.TransformerEncoderLayer(4, 2, 8, 0, "relu", batch_first=True)
    encoder, whole = nn.TransformerEncoder(layer, 1).eval(), layer(X, None, PADDING)
    with nt.no_grad():
        assert_close(encoder(X, None, PADDING), whole.masked_fill(PADDING[..., None], 0))
        assert_close(encoder(X, None, PADDING.flip(1)), layer(X, None, PADDING.flip(1)))
        assert_close(nn.TransformerEncoder(layer, 1, None, False).eval()(X, None, PADDING), whole)
        nt.backends.mha.set_fastpath_enabled(False)
        try:
            assert not nt.backends.mha.get_fastpath_enabled()
            assert_close(encoder(X, None, PADDING), whole)
        finally:
            nt.backends.mha.set_fastpath_enabled(True)
        assert_close(encoder.train()(X, None, PADDING), whole)


def test_a_causal_transformer_does_not_look_ahead():
    model = nn.Transformer(4, 2, 1, 2, 8, batch_first=True).eval()
    assert model.generate_square_subsequent_mask(3).equal(CAUSAL)
    output = model(MEMORY, X, tgt_mask=CAUSAL)
    assert_close(output, model.decoder(X, model.encoder(MEMORY), CAUSAL < 0))
    assert_close(output[:, :2], model(MEMORY, X[:, :2], tgt_mask=CAUSAL[:2, :2]))
    with pytest.raises(RuntimeError, match="one batch size"):
        model(MEMORY[:1], X)
    inputs = [each.to("meta") for each in (MEMORY, X, MEMORY[0, :, :1].expand(5, 5), CAUSAL)]
    assert model.to("meta")(*inputs).shape == X.shape


def test_pickles_name_the_modules_that_pytorch_has():
    model = nn.Transformer(4, 2, 1, 1, 8, activation="gelu").eval()
    data = pickle.dumps(model)
    assert b"modules.attention" not in data and b"modules._" not in data
    assert pickle.loads(data)(X, X).equal(model(X, X))
