"""What real checkpoints hold opens as it does in PyTorch."""

import io
import subprocess
import sys
import zipfile
from argparse import Namespace
from collections import OrderedDict

import numpy as np
import pytest
import torch

import numbatensor as nt

from ..files import EVERY_DTYPE, loaded, matrix, saved, training_values, views
from ..forging import Name, Storage, as_legacy, as_tar, tensor, view

pytestmark = pytest.mark.filterwarnings("ignore")  # PyTorch's, about its older features
both_formats = pytest.mark.parametrize("is_zip", [True, False], ids=["zip", "legacy"])


def written(obj, is_zip=True, **options):
    torch.save(obj, buffer := io.BytesIO(), _use_new_zipfile_serialization=is_zip, **options)
    return buffer.getvalue()


def plain(value):
    """A form that is equal for equal checkpoints from either library."""
    if isinstance(value, nt.Tensor | torch.Tensor):
        data = torch.from_dlpack(value) if isinstance(value, nt.Tensor) else value.detach()
        raw = data.flatten().clone(memory_format=torch.contiguous_format).view(torch.uint8)
        return str(value.dtype), tuple(value.shape), value.stride(), raw.numpy().tobytes()
    if isinstance(value, dict):
        return type(value), [(plain(key), plain(each)) for key, each in value.items()]
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return plain(vars(value)) if isinstance(value, Namespace) else repr(value)


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.body = torch.nn.Sequential(torch.nn.Linear(3, 3, False), torch.nn.BatchNorm1d(3))
        self.tied, self.memory = self.body[0], torch.nn.GRU(3, 2)
        self.scales = torch.nn.ParameterList([torch.rand(2)])
        self.register_buffer("steps", torch.arange(2))
        self.register_buffer("cache", torch.ones(1), persistent=False)
        self.constant, self.sizes, self.names = torch.ones(2), [1, 2], {"a": 0.5}

    def forward(self, x):
        return self.body(x)


def test_the_checkpoints_in_wheels(tmp_path):
    wheels = "lpips==0.1.4", "facenet-pytorch==2.6.0"
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", tmp_path, *wheels],
        check=True,
    )
    files = []
    for wheel in tmp_path.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            files += [archive.read(each) for each in archive.namelist() if ".pt" in each]
    assert len(files) == 9
    for data in files:
        assert plain(loaded(data)) == plain(loaded(data, torch, map_location="cpu"))


@both_formats
@pytest.mark.parametrize("protocol", range(1, 6))
def test_a_training_checkpoint(is_zip, protocol):
    net = Net()
    optimizer = torch.optim.Adam(net.parameters())
    schedule = torch.optim.lr_scheduler.MultiStepLR(optimizer, [1, 5])
    net(torch.rand(4, 3)).sum().backward()
    optimizer.step()
    checkpoint = {
        "states": [each.state_dict() for each in (net, optimizer, schedule)],
        "random": [torch.get_rng_state(), np.random.get_state()],
        "version": torch.__version__,
        "device": torch.device("mps", 0),
        "moments": optimizer.state,
        **training_values(),
    }
    data = written(checkpoint, is_zip, pickle_protocol=protocol)
    assert plain(loaded(data, map_location="cpu")) == plain(checkpoint)


def test_pytorch_opens_the_values_that_we_save():
    values = training_values()
    assert repr(loaded(saved(values), torch, weights_only=False)) == repr(values)


@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_every_dtype_in_the_legacy_format(name):
    tensors = views(matrix(torch, name))
    assert plain(loaded(written(tensors, False))) == plain(tensors)


@pytest.mark.parametrize("form", [as_legacy, as_tar])
def test_the_forged_old_formats_are_those_of_pytorch(form, tmp_path):
    array = np.arange(6.0)
    state = OrderedDict(
        a=view(Storage(array), 0, (3, 2), (1, 3)),
        b=view(Storage(array, part=(2, 3)), 1, (2,), (1,)),
        c=Name("torch.nn.parameter.Parameter")(state=(tensor([1]), None, None, True, False)),
    )
    (tmp_path / "a").write_bytes(form(state))
    assert plain(nt.load(tmp_path / "a")) == plain(torch.load(tmp_path / "a", weights_only=False))


@both_formats
@pytest.mark.parametrize("protocol", [1, 2, 5])
def test_a_whole_module(is_zip, protocol):
    net = Net()
    net.extra = torch.nn.utils.weight_norm(torch.nn.Conv1d(1, 2, 1))
    net.body.register_load_state_dict_pre_hook(print)  # its wrapper refers back to the module
    data = written(
        {"model": net, "ema": torch.nn.DataParallel(net)}, is_zip, pickle_protocol=protocol
    )
    with pytest.raises(RuntimeError, match=r"\.Net'.*weights_only=False"):
        loaded(data)
    found = loaded(data, weights_only=False)
    assert plain(found["model"].state_dict()) == plain(net.state_dict())
    assert list(found["ema"].state_dict()) == [f"module.{name}" for name in net.state_dict()]
    assert (found["model"].names, found["model"].body[0].in_features) == ({"a": 0.5}, 3)


@pytest.mark.parametrize("make", [torch.jit.script, lambda n: torch.jit.trace(n, torch.rand(2, 3))])
def test_torchscript(make):
    torch.jit.save(make(Net().eval()), buffer := io.BytesIO())
    with pytest.raises(RuntimeError, match=r"TorchScript.*weights_only=False"):
        loaded(buffer.getvalue())
    expected = torch.jit.load(io.BytesIO(buffer.getvalue())).state_dict()
    assert plain(loaded(buffer.getvalue(), weights_only=False).state_dict()) == plain(expected)


def quantised(dtype):
    return torch.quantize_per_tensor(torch.ones(4), 0.5, 1, dtype)


UNSUPPORTED = {
    "coo": (lambda: torch.eye(2).to_sparse(), "sparse"),
    "csr": (lambda: torch.eye(2).to_sparse_csr(), "sparse"),
    "parameter": (lambda: torch.nn.Parameter(torch.eye(2).to_sparse()), "sparse"),
    "qint8": (lambda: quantised(torch.qint8), "quantised"),
    "qint32": (lambda: quantised(torch.qint32), "quantised"),
    "quint4x2": (lambda: quantised(torch.quint4x2), "quantised"),
    "nested": (lambda: torch.nested.nested_tensor([torch.ones(1)]), "nested tensor"),
    "float4": (lambda: torch.empty(2, dtype=torch.float4_e2m1fn_x2), "lacks.*float4_e2m1fn_x2"),
    "complex32": (lambda: torch.zeros(2, dtype=torch.complex32), "lacks.*complex32"),
    "module": (lambda: torch.nn.Linear(1, 1), "whole module"),
}


@both_formats
@pytest.mark.parametrize("noted", [False, True])
@pytest.mark.parametrize(("make", "cause"), UNSUPPORTED.values(), ids=UNSUPPORTED)
def test_what_we_lack_is_named_and_can_be_left_inert(make, cause, noted, is_zip):
    value = make()
    if noted:  # an attribute makes PyTorch wrap the call in another
        value.note = 1
    data = written([value, torch.arange(3)], is_zip)
    with pytest.raises(RuntimeError, match=f"{cause}.*weights_only=False"):
        loaded(data)
    found, other = loaded(data, weights_only=False)
    assert (type(found), other.tolist()) == (nt.Inert, [0, 1, 2])


class Image(torch.Tensor):
    pass


def test_a_subclass_of_tensor_loads_as_its_elements():
    data = written(torch.arange(2).as_subclass(Image))
    assert loaded(data, weights_only=False).tolist() == [0, 1]
