"""`nn.utils`, `DataParallel`, `functional_call` and checkpointing."""

import copy
import importlib
import pickle
from contextlib import nullcontext

import pytest

import numbatensor as nt

from .test_module import names, scaler

older_weight_norm = pytest.mark.filterwarnings("ignore:.*weight_norm.* deprecated:FutureWarning")


def diagonal_layer(torch):
    layer = torch.nn.Linear(2, 2, bias=False)
    layer.weight.data = torch.tensor([[4.0, 0.0], [0.0, -1.0]])
    return layer


def times(torch, factor):
    class Times(torch.nn.Module):
        calls = 0

        def forward(self, x):
            self.calls += 1
            return x * factor

        def right_inverse(self, x):
            return x / factor

    return Times()


def test_parametrizations_are_chained_assigned_to_and_removed(torch):
    parametrize, module = torch.nn.utils.parametrize, scaler(torch)(6)
    plain, weight = type(module), module.weight
    parametrize.register_parametrization(module, "weight", times(torch, 2))
    assert (module.weight.item(), weight.item()) == (6, 3)
    parametrize.register_parametrization(module, "weight", times(torch, 5))
    parametrize.register_parametrization(module, "table", times(torch, 2))
    assert (module(torch.ones(1)).item(), type(module).__name__) == (30, "ParametrizedScale")
    assert parametrize.type_before_parametrizations(module) is plain
    assert names(module.named_parameters()) == ["parametrizations.weight.original"]
    module.weight = torch.tensor([70.0])
    assert (weight.item(), copy.deepcopy(module).weight.item()) == (7, 70)
    with pytest.raises(RuntimeError, match="state_dict"):
        module.__getstate__()
    parametrize.remove_parametrizations(module, "table", leave_parametrized=False)
    assert (module.table.tolist(), parametrize.is_parametrized(module)) == ([0.5, 0.5], True)
    parametrize.remove_parametrizations(module, "weight")
    assert (type(module), module.weight is weight, weight.item()) == (plain, True, 70)
    with pytest.raises(ValueError, match="parametriz"):
        parametrize.remove_parametrizations(module, "weight")


def test_a_parametrization_is_checked_unless_it_is_unsafe(torch):
    parametrize, layer = torch.nn.utils.parametrize, diagonal_layer(torch)
    with pytest.raises(ValueError, match="shape"):
        parametrize.register_parametrization(layer, "weight", torch.nn.Flatten(0))
    with pytest.raises(ValueError, match="absent"):
        parametrize.register_parametrization(layer, "absent", torch.nn.Identity())
    parametrize.register_parametrization(layer, "weight", torch.nn.Flatten(0), unsafe=True)
    assert layer.weight.tolist() == [4, 0, 0, -1]
    with pytest.raises(RuntimeError, match="right_inverse"):
        layer.weight = torch.ones(4)


def test_cached_computes_once_and_a_transfer_shares(torch):
    parametrize, double = torch.nn.utils.parametrize, times(torch, 2)
    source = parametrize.register_parametrization(scaler(torch)(6), "weight", double)
    double.calls = 0
    with parametrize.cached():
        with parametrize.cached():
            first = source.weight
        assert source.weight is first
    assert (source.weight is first, double.calls) == (False, 2)
    target = parametrize.transfer_parametrizations_and_params(source, scaler(torch)(1))
    source.weight = torch.tensor([8.0])
    assert target.weight.item() == 8


def test_a_copy_and_a_failed_registration_leave_a_module_as_it_was():
    parametrize, module = nt.nn.utils.parametrize, scaler(nt)(6)
    lossy = times(nt, 2)
    lossy.forward = nt.sum
    with pytest.raises(ValueError, match="unsafe=True"):
        parametrize.register_parametrization(module, "weight", lossy)
    parametrize.register_parametrization(module, "weight", times(nt, 2))
    parametrize.remove_parametrizations(copy.deepcopy(module), "weight")
    assert module.weight.item() == 6


@older_weight_norm
def test_both_weight_norms_and_their_state(torch):
    utils, x = torch.nn.utils, torch.ones(2)
    old = utils.weight_norm(diagonal_layer(torch))
    assert (list(old.state_dict()), old.weight_g.tolist()) == (["weight_g", "weight_v"], [[4], [1]])
    old.weight_g.data.fill_(2)
    new = utils.parametrizations.weight_norm(torch.nn.Linear(2, 2, bias=False))
    new.load_state_dict(old.state_dict())
    assert old(x).tolist() == new(x).tolist() == [2, -2]
    with pytest.raises(RuntimeError, match="weight"):
        utils.weight_norm(old)
    utils.remove_weight_norm(old)
    utils.parametrize.remove_parametrizations(new, "weight")
    for layer in old, new:
        assert (names(layer.named_parameters()), layer(x).tolist()) == (["weight"], [2, -2])
    with pytest.raises(ValueError, match="not found"):
        utils.remove_weight_norm(old)


def test_both_spectral_norms_and_their_state(torch):
    utils, x = torch.nn.utils, torch.ones(2)
    torch.manual_seed(0)
    old = utils.spectral_norm(diagonal_layer(torch), n_power_iterations=10)
    new = utils.parametrizations.spectral_norm(diagonal_layer(torch))
    assert old(x).tolist() == pytest.approx([1, -0.25]) == new(x).tolist()
    state = old.state_dict()
    assert list(state) == ["weight_orig", "weight_u", "weight_v"]
    assert state._metadata[""]["spectral_norm"] == {"weight.version": 1}
    old.eval().weight_u.data.mul_(2)
    assert old(x).tolist() == pytest.approx([0.5, -0.125])
    utils.remove_spectral_norm(old)
    assert list(old.state_dict()) == ["weight"]
    assert not (old._forward_pre_hooks or old._state_dict_hooks)
    with pytest.raises(ValueError, match="not found"):
        utils.remove_spectral_norm(old)
    with pytest.raises(ValueError, match="positive"):
        utils.spectral_norm(old, n_power_iterations=0)


def test_the_oldest_state_of_a_spectral_norm_loads(torch):
    layer = torch.nn.utils.spectral_norm(torch.nn.Linear(2, 2, bias=False)).eval()
    weight = torch.tensor([[4.0, 1.0], [2.0, -1.0]])
    layer.load_state_dict({"weight_orig": weight, "weight": weight / 5, "weight_u": torch.ones(2)})
    assert layer(torch.ones(2)).tolist() == pytest.approx([1, 0.2])


@older_weight_norm
def test_the_older_norms_pickle():
    for norm in nt.nn.utils.weight_norm, nt.nn.utils.spectral_norm:
        layer = norm(diagonal_layer(nt)).eval()
        twin = pickle.loads(pickle.dumps(layer))
        twin.load_state_dict(layer.state_dict())
        assert twin(nt.ones(2)).equal(layer(nt.ones(2)))


@pytest.mark.parametrize("orthogonal_map", ["matrix_exp", "cayley", "householder"])
def test_an_orthogonal_weight(torch, orthogonal_map):
    torch.manual_seed(0)
    layer = torch.nn.Linear(3, 2)
    torch.nn.utils.parametrizations.orthogonal(layer, orthogonal_map=orthogonal_map)
    wanted = torch.tensor([[0.6, 0.0, 0.8], [0.0, -1.0, 0.0]])
    layer.weight = wanted
    assert layer.weight.allclose(wanted, atol=1e-6)
    layer.parametrizations.weight.original.data[0, 2] = 0.5
    assert not layer.weight.allclose(wanted, atol=0.1)
    assert (layer.weight @ layer.weight.T).allclose(torch.eye(2), atol=1e-5)


def trained_norm(torch, kind, features):
    norm = kind(features).eval()
    for tensor in norm.weight, norm.bias, norm.running_mean, norm.running_var:
        torch.nn.init.uniform_(tensor, 0.5, 2)
    return norm


def test_a_batch_norm_is_folded_in(torch):
    nn, utils = torch.nn, torch.nn.utils
    torch.manual_seed(0)
    norm, x = trained_norm(torch, nn.BatchNorm1d, 3), torch.randn(2, 4, 5)
    conv, transposed = nn.Conv1d(4, 3, 2, bias=False).eval(), nn.ConvTranspose1d(4, 3, 2).eval()
    linear = nn.Linear(5, 3).eval()
    fused = utils.fuse_conv_bn_eval(conv, norm), utils.fuse_linear_bn_eval(linear, norm)
    assert fused[0](x).allclose(norm(conv(x)), atol=1e-5)
    assert fused[1](x[0]).allclose(norm(linear(x[0])), atol=1e-5)
    assert utils.fuse_conv_bn_eval(transposed, norm, True)(x).allclose(
        norm(transposed(x)), atol=1e-5
    )
    statistics = norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
    assert utils.fuse_conv_bn_weights(conv.weight, None, *statistics)[1].equal(fused[0].bias)
    assert utils.fuse_linear_bn_weights(linear.weight, None, *statistics)[0].equal(fused[1].weight)
    with pytest.raises(AssertionError, match="eval"):
        utils.fuse_conv_bn_eval(conv.train(), norm)


def test_a_batch_norm_is_folded_into_a_transposed_convolution_with_groups():
    conv, x = nt.nn.ConvTranspose1d(4, 6, 2, groups=2).eval(), nt.randn(1, 4, 3)
    norm = trained_norm(nt, nt.nn.BatchNorm1d, 6)
    assert nt.nn.utils.fuse_conv_bn_eval(conv, norm, True)(x).allclose(norm(conv(x)), atol=1e-5)


def test_skip_init_draws_nothing(torch):
    state = torch.get_rng_state()
    layer = torch.nn.utils.skip_init(torch.nn.Linear, 2, 3)
    assert (layer.weight.shape, layer.bias.is_cpu) == ((3, 2), True)
    assert torch.get_rng_state().equal(state)
    with pytest.raises(RuntimeError, match="device"):
        torch.nn.utils.skip_init(torch.nn.ReLU)


def test_parameters_as_a_vector(torch):
    layer, vector = torch.nn.Linear(2, 1), torch.arange(3.0)
    torch.nn.utils.vector_to_parameters(vector, layer.parameters())
    assert (layer.weight.tolist(), layer.bias.tolist()) == ([[0, 1]], [2])
    assert torch.nn.utils.parameters_to_vector(layer.parameters()).equal(vector)
    with pytest.raises(RuntimeError):
        torch.nn.utils.vector_to_parameters(vector[:2], layer.parameters())


def test_data_parallel_without_a_gpu_only_wraps(torch, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    wrapped = torch.nn.DataParallel(scaler(torch)(2))
    assert (wrapped(torch.ones(1), plus=1).item(), wrapped.device_ids) == (3, [])
    assert list(wrapped.state_dict()) == ["module.weight", "module.count"]


def test_a_functional_call_puts_everything_back(torch):
    net, x = torch.nn.Sequential(scaler(torch)(2), scaler(torch)(2)), torch.ones(1)
    net[1].weight = weight = net[0].weight
    call, three = torch.func.functional_call, {"0.weight": torch.tensor([3.0])}
    assert (call(net, three, x).item(), call(net, [three], x, tie_weights=False).item()) == (9, 6)
    with pytest.raises(TypeError):
        call(net, three, (x,), {"unknown": 1})
    assert net[0].weight is net[1].weight is weight
    with pytest.raises(RuntimeError, match="0.count"):
        call(net, three, x, strict=True)
    with pytest.raises(ValueError, match="tie_weights"):
        call(net, [three, {"1.weight": x}], x)


def test_a_checkpoint_runs_its_function(torch):
    checkpoint = importlib.import_module(f"{torch.__name__}.utils.checkpoint")
    module, x = scaler(torch)(2), torch.ones(1)
    options = {"use_reentrant": False, "context_fn": lambda: (nullcontext(), nullcontext())}
    assert checkpoint.checkpoint(module, x, plus=1, **options).item() == 3
    assert checkpoint.checkpoint_sequential([module] * 3, 2, x, use_reentrant=False).item() == 8
