"""`quantize_dynamic`, and the layers that it makes."""

import copy
import gc
import pickle
import weakref

import pytest

import numbatensor as nt
from numbatensor import nn
from numbatensor.ao import quantization
from numbatensor.ao.nn.quantized import dynamic

from ..support import ROOT, run_python

STORED = ROOT / "tests/stored"
INT8 = quantization.default_dynamic_qconfig


class Subclass(nn.Linear):
    pass


class Conv1D(nn.Module):
    __module__ = "transformers.pytorch_utils"

    def __init__(self, nf, nx):
        super().__init__()
        self.weight, self.bias = nn.Parameter(nt.randn(nx, nf)), nn.Parameter(nt.randn(nf))

    def forward(self, x):
        return x @ self.weight + self.bias


@pytest.fixture
def model():
    nt.manual_seed(0)
    inner = nn.Sequential(nn.Linear(20, 9, bias=False), nn.ReLU(), nn.Linear(9, 5))
    return nn.Sequential(nn.Linear(150, 20), inner, Subclass(5, 3))


def quantised(model):
    return [name for name, each in model.named_modules() if isinstance(each, dynamic.Linear)]


def assert_near(found, expected):
    assert 0 < (found - expected).abs().max() < 0.03 * expected.abs().max()


@pytest.mark.parametrize(
    ("spec", "names"),
    [
        (None, ["0", "1.0", "1.2"]),
        ({nn.Linear, nn.LSTM}, ["0", "1.0", "1.2"]),
        ({"1"}, ["1.0", "1.2"]),
        ({"0", "1.2"}, ["0", "1.2"]),
        ({"": INT8, "1": None, "1.2": INT8}, ["0", "1.2"]),
        ({nn.Linear: quantization.per_channel_dynamic_qconfig, "0": None}, ["1.0", "1.2"]),
    ],
)
def test_the_spec_chooses_layers_of_a_copy(model, spec, names):
    found, x = quantization.quantize_dynamic(model, spec, nt.qint8), nt.randn(4, 150)
    assert (quantised(found), quantised(model)) == (names, [])
    assert model.training
    assert not any(each.training for each in found.modules())
    assert found[2].weight.data_ptr() != model[2].weight.data_ptr()
    assert_near(found(x), model(x))


def test_in_place_the_floats_are_freed(model):
    floats = weakref.ref(model[0])
    assert nt.quantization.quantize_dynamic(model, {nn.Linear}, inplace=True) is model
    gc.collect()
    assert floats() is None
    assert sum(each.nbytes for each in model[0].buffers()) == 32 * 152 + 2 * 4 * 20 + 8


@pytest.mark.parametrize("inplace", [False, True])
def test_shared_layers_stay_shared_and_keep_their_hooks(inplace):
    layer, embedding, seen = nn.Linear(4, 4), nn.Embedding(4, 4), []
    embedding.weight = layer.weight
    layer.register_forward_pre_hook(lambda module, args: seen.append(type(module)))
    layer.register_forward_hook(lambda module, args, out: out * 0)
    model = quantization.quantize_dynamic(nn.Sequential(embedding, layer, layer), inplace=inplace)
    assert model[1] is model[2]
    assert nt.equal(model[0].weight, layer.weight)
    assert not model(nt.tensor([1])).any()
    assert seen == [dynamic.Linear] * 2


def test_conv1d_of_transformers_when_it_is_named_and_a_mapping():
    model, x = nn.Sequential(Conv1D(7, 30), Subclass(7, 2), nn.Linear(2, 2)), nt.randn(3, 30)
    assert quantised(quantization.quantize_dynamic(model)) == ["2"]
    found = quantization.quantize_dynamic(model, {Conv1D})
    assert quantised(found) == ["0"]
    assert_near(found[0](x), model[0](x))
    found = quantization.quantize_dynamic(model, {""}, mapping={Subclass: dynamic.Linear})
    assert quantised(found) == ["1"]


def test_a_transformer_keeps_its_attention_in_floats():
    nt.manual_seed(0)
    model, x = nn.Transformer(16, 2, 1, 1, 24, batch_first=True).eval(), nt.randn(2, 5, 16)
    found = quantization.quantize_dynamic(model, {""})
    assert [name[-7:] for name in quantised(found)] == ["linear1", "linear2"] * 2
    assert_near(found(x, x), model(x, x))


def test_what_cannot_be_quantised_is_said(model):
    with pytest.warns(UserWarning, match="no LSTM was quantised"):
        quantization.quantize_dynamic(model.append(nn.LSTM(2, 2)), {nn.LSTM, nn.Linear})
    for each, spec in (model, {"absent"}), (model[0], None):
        with pytest.warns(UserWarning, match="no (layer|Linear) was quantised"):
            assert quantised(quantization.quantize_dynamic(each, spec)) == []
    with pytest.raises(TypeError, match="a set or a dict"):
        quantization.quantize_dynamic(model, [nn.Linear])
    with pytest.raises(RuntimeError, match=r"must be torch\.qint8, got torch\.int8"):
        quantization.quantize_dynamic(model, dtype=nt.int8)
    with pytest.raises(NotImplementedError, match="qconfig of '0'"):
        quantization.quantize_dynamic(model, {"0": "mine"})
    with pytest.raises(TypeError, match=r"torch\.qint8"):
        nt.ones(1).to(nt.qint8)


def test_a_layer_shows_its_weights_to_half_a_step(monkeypatch):
    monkeypatch.setattr("numbatensor._ops.nn.quantized._PACKED_AT_ONCE", 500)
    floats = nn.Linear(13, 100)
    floats.weight.mul_(nt.logspace(-9, 9, 100)[:, None])[7].zero_()
    layer = dynamic.Linear.from_float(floats)
    steps = floats.weight.abs().amax(1, keepdim=True) / 127
    assert ((layer.weight() - floats.weight).abs() <= 0.5001 * steps).all()
    assert nt.equal(layer.bias(), floats.bias)
    assert layer.bias().data_ptr() != floats.bias.data_ptr()
    assert repr(layer) == (
        "DynamicQuantizedLinear(in_features=13, out_features=100, dtype=torch.qint8, "
        "qscheme=torch.per_channel_affine)"
    )


@pytest.mark.parametrize(("shape", "n"), [((5,), 3), ((0, 5), 3), ((2, 0), 3), ((2, 1, 5), 0)])
def test_a_vector_and_empty_sizes(shape, n):
    layer = dynamic.Linear(shape[-1], n)
    layer.set_weight_bias(nt.zeros(n, shape[-1]), nt.ones(n))
    assert nt.equal(layer(nt.ones(shape)), nt.ones(*shape[:-1], n))


def test_bad_input_is_refused():
    layer = dynamic.Linear(8, 3)
    with pytest.raises(RuntimeError, match=r"in_features, 8, got the shape \[2, 7\]"):
        layer(nt.ones(2, 7))
    with pytest.raises(NotImplementedError, match=r"torch\.int64; call \.float"):
        layer(nt.ones(8, dtype=nt.int64))
    with pytest.raises(TypeError, match="expected a Tensor"):
        layer([1.0] * 8)
    with pytest.raises(RuntimeError, match=r"shapes \[3, 8\] and \[3\]"):
        layer.set_weight_bias(nt.ones(8, 3), None)
    with pytest.raises(TypeError, match=r"expected an nn\.Linear, got ReLU"):
        dynamic.Linear.from_float(nn.ReLU())
    for name in "packed_weight", "weight_scales", "float_bias":
        damaged = copy.deepcopy(layer)
        setattr(damaged, name, getattr(layer, name)[:-1])
        with pytest.raises(RuntimeError, match="quantized_linear"):
            damaged(nt.ones(8))


def test_a_layer_changes_device_and_never_dtype():
    layer, x = dynamic.Linear.from_float(nn.Linear(8, 3, dtype=nt.bfloat16)), nt.randn(2, 8)
    before = layer(x)
    assert nt.equal(layer.half().type(nt.float64)(x), before)
    assert layer.to("meta")(x.to("meta")).shape == (2, 3)
    with pytest.raises(RuntimeError, match="device"):
        layer(x)
    dynamic.Linear(8, 3).load_state_dict(layer.to_empty(device="cpu").state_dict())


def test_every_way_to_save_and_load(model, tmp_path):
    found, x, path = quantization.quantize_dynamic(model), nt.randn(3, 150), tmp_path / "file"
    copies = [copy.deepcopy(found), pickle.loads(pickle.dumps(found))]
    nt.save(found, path)
    with nt.serialization.safe_globals([type(each) for each in found.modules()]):
        copies.append(nt.load(path))
    for each in model.parameters():
        each.zero_()
    ways = (nt.save, nt.load), (nt.safetensors.save_file, nt.safetensors.load_file)
    for assign, (save, load) in enumerate(ways):
        save(found.state_dict(), tmp_path / str(assign))
        copies.append(quantization.quantize_dynamic(model))
        copies[-1].load_state_dict(load(tmp_path / str(assign)), assign=bool(assign))
    assert all(nt.equal(each(x), found(x)) for each in copies)
    assert pickle.loads(pickle.dumps(nt.qint8)) is copy.deepcopy(nt.qint8) is nt.qint8


def test_stored_layers_still_open():
    loaded = dynamic.Linear(7, 18)
    loaded.load_state_dict(nt.safetensors.load_file(STORED / "int8-linear-v1.safetensors"))
    weight = nt.arange(18 * 7.0).view(18, 7).index_fill(1, nt.tensor(0), -127) / 4
    x = nt.tensor([127.0, 1, -2, 3, -4, 5, -6])
    for layer in loaded, pickle.loads((STORED / "int8-linear-v1.pkl").read_bytes()):
        assert nt.equal(layer.weight(), weight)
        assert nt.equal(layer(x), weight @ x + nt.arange(18))


def test_a_later_layout_is_refused():
    layer = dynamic.Linear(2, 2)
    layer.packing_version.add_(1)
    with pytest.raises(RuntimeError, match="version 2 of the layout"):
        dynamic.Linear(2, 2).load_state_dict(layer.state_dict(), strict=False)
    with pytest.raises(RuntimeError, match="version 2 of the layout"):
        pickle.loads(pickle.dumps(layer))


def test_pytorchs_names_lead_here():
    code = """
        import numbatensor; numbatensor.install_as_torch()
        import torch, torch.nn.quantized.dynamic as nnqd
        from torch.ao.quantization.qconfig import default_dynamic_qconfig
        from torch.quantization import QuantStub, quantize_dynamic

        model = torch.nn.Sequential(torch.nn.Linear(2, 2))
        model = quantize_dynamic(model, {"0": default_dynamic_qconfig}, torch.qint8)
        print(type(model[0]) is nnqd.Linear is torch.ao.nn.quantized.dynamic.Linear)
    """
    assert run_python(code).strip() == "True"
