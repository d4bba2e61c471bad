"""Small models give the CPU's results on the device. A step through the host would warn."""

import pytest

import numbatensor as nt
from numbatensor import nn
from numbatensor._backends.cuda.runtime.context import Context

from ..support import run_python


def assert_the_same_on_the_device(model, *inputs, **keywords):
    expected = model(*inputs, **keywords)
    moved = {name: each.cuda() for name, each in keywords.items()}
    found = model.to("cuda")(*[each.cuda() for each in inputs], **moved)
    assert found.is_cuda
    nt.testing.assert_close(found.cpu(), expected, rtol=1e-4, atol=1e-5)


def test_a_transformer_encoder():
    nt.manual_seed(0)
    layer = nn.TransformerEncoderLayer(8, 2, 12, activation="gelu", batch_first=True)
    tokens = nt.randint(20, (2, 5))
    padding = nt.arange(5) >= nt.tensor([[5], [3]])
    embedding = nn.Embedding(20, 8)
    assert_the_same_on_the_device(embedding, tokens)
    encoder = nn.TransformerEncoder(layer, 1, nn.RMSNorm(8), enable_nested_tensor=False).eval()
    assert_the_same_on_the_device(encoder, embedding.cpu()(tokens), src_key_padding_mask=padding)


def test_a_convolutional_network():
    nt.manual_seed(0)
    model = nn.Sequential(
        nn.Conv2d(2, 10, 3, padding=1),
        nn.BatchNorm2d(10),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(2),
        nn.Conv2d(10, 10, 2, groups=10),
        nn.GroupNorm(2, 10),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(10, 3),
    )
    model(nt.randn(4, 2, 6, 6))  # so that the running statistics are not the initial ones
    assert_the_same_on_the_device(model.eval(), nt.randn(1, 2, 6, 6))


@pytest.mark.parametrize(
    "layer", [nn.LayerNorm(64), nn.RMSNorm(64), nn.GroupNorm(2, 4), nn.Softmax(-1)], ids=str
)
def test_a_normalisation_stores_nothing_wider_than_its_input(monkeypatch, layer):
    x, sizes, allocate = nt.randn(1, 4, 64).cuda(), [], Context.allocate
    layer.to("cuda")
    monkeypatch.setattr(Context, "allocate", lambda gpu, n: sizes.append(n) or allocate(gpu, n))
    assert layer(x).nbytes == max(sizes)


def test_packages_find_the_device_under_the_stand_in(tmp_path):
    (tmp_path / "transformers.py").touch()
    code = f"""
        import os, sys, numbatensor
        sys.path.insert(0, {str(tmp_path)!r})
        os.environ.pop("USE_HUB_KERNELS", None)
        numbatensor.install_as_torch()
        import torch, transformers
        module = torch.get_device_module(torch.accelerator.current_accelerator())
        assert module is torch.cuda is torch.get_device_module()
        free, total = module.mem_get_info(torch.accelerator.current_device_index())
        assert 0 < free <= total == module.get_device_properties(0).total_memory
        print(os.environ["USE_HUB_KERNELS"])
    """
    assert run_python(code).strip() == "NO"
