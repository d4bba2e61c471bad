"""Modules on their way to a GPU and back."""

import numbatensor as nt

from ..nn.test_module import scaler


def test_a_parameter_stays_itself_on_a_gpu():
    module = scaler(nt)(2)
    weight = module.weight
    assert module.cuda().weight is weight
    assert (weight.is_cuda, module.count.is_cuda) == (True, True)
    module.load_state_dict(scaler(nt)(3).state_dict())
    assert (module.cpu().weight.tolist(), weight.is_cpu) == ([3], True)
    assert module.to("meta").to_empty(device="cuda").weight.is_cuda


def test_data_parallel_takes_a_module_and_its_inputs_to_the_gpu():
    wrapped = nt.nn.DataParallel(scaler(nt)(2), device_ids=[0])
    output = wrapped(nt.ones(2), plus=nt.ones(2))
    assert (output.is_cuda, output.tolist()) == (True, [3, 3])


def test_an_int8_layer_runs_by_its_decomposition():
    layer, x = nt.ao.nn.quantized.dynamic.Linear.from_float(nt.nn.Linear(6, 3)), nt.randn(2, 6)
    expected = layer(x)
    nt.testing.assert_close(layer.cuda()(x.cuda()).cpu(), expected)
