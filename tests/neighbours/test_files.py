"""PyTorch and the safetensors package open our files, and we open theirs."""

import numpy as np
import pytest
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download, save_torch_state_dict

import numbatensor as nt

from ..files import (
    EVERY_DTYPE,
    SAFETENSORS_DTYPES,
    described,
    loaded,
    matrix,
    plain_data,
    saved,
    saved_from,
    views,
)
from ..serialization.test_file_system import save_past_4_gib
from ..support import run_python

both_ways = pytest.mark.parametrize(("writer", "reader"), [(nt, torch), (torch, nt)])


@both_ways
@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_views_of_one_storage(name, mmap, writer, reader, tmp_path):
    tensors = views(matrix(writer, name))
    writer.save(tensors, tmp_path / "a.pt")
    found = reader.load(tmp_path / "a.pt", mmap=mmap)
    for got, given in zip(found, tensors, strict=True):
        assert (described(got), got.stride()) == (described(given), given.stride())
        if given.numel():
            assert got.data_ptr() - found[0].data_ptr() == given.data_ptr() - tensors[0].data_ptr()


@both_ways
def test_plain_data(writer, reader):
    data, expected = plain_data(writer), plain_data(reader)
    assert loaded(saved(data, writer), nt) == plain_data(nt)
    assert loaded(saved(data, writer), reader) == expected


@both_ways
def test_attributes_of_a_tensor(writer, reader):
    x = writer.ones(2)
    x.note = {"a": 1}
    assert loaded(saved(x, writer), reader).note == {"a": 1}


def test_views_that_pytorch_cannot_save():
    x = nt.arange(4, dtype=nt.int32)
    backwards, base, raw = loaded(saved([x[::-1], x, x.view(nt.uint8)]), torch)
    assert (backwards.tolist(), raw.data_ptr()) == ([3, 2, 1, 0], base.data_ptr())


def test_training_resumes_from_a_checkpoint_that_passed_through():
    def start():
        model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2))
        return model, torch.optim.Adam(model.parameters())

    (model, optimizer), (new_model, new_optimizer) = start(), start()
    model(torch.rand(4, 3)).square().sum().backward()
    optimizer.step()
    ours = loaded(saved([model.state_dict(), optimizer.state_dict()], torch))
    weights, moments = loaded(saved(ours), torch)
    assert weights._metadata == model.state_dict()._metadata
    new_model.load_state_dict(weights)
    new_optimizer.load_state_dict(moments)
    torch.testing.assert_close(new_model.state_dict(), model.state_dict(), rtol=0, atol=0)
    torch.testing.assert_close(moments["state"], optimizer.state_dict()["state"], rtol=0, atol=0)


def test_parameters_and_lazy_conjugates():
    z, noted = torch.tensor([1 + 2j, 3 - 4j]), torch.nn.Parameter(torch.ones(2))
    noted.note = 1
    tensors = [torch.nn.Parameter(torch.rand(2)), noted, z, z.conj(), z.conj()[1:]]
    assert [each.tolist() for each in loaded(saved(tensors, torch))] == [
        each.tolist() for each in tensors
    ]
    assert loaded(saved(z.conj().imag, torch)).tolist() == [-2, 4]


def test_the_forged_gpu_checkpoint_is_one_to_pytorch():
    seen = []
    loaded(saved_from("cuda:1", nt.ones(1)), torch, map_location=lambda s, at: seen.append(at) or s)
    assert seen == ["cuda:1"]


@pytest.mark.parametrize("has_crcs", [True, False])
def test_pytorchs_crcs_are_checked_unless_it_left_them_out(has_crcs):
    torch.serialization.set_crc32_options(has_crcs)
    try:
        data = saved(torch.ones(3_000_000), torch)
    finally:
        torch.serialization.set_crc32_options(True)
    assert loaded(data).equal(nt.ones(3_000_000))
    if has_crcs:
        with pytest.raises(RuntimeError, match="member 'archive/data/0' is damaged"):
            loaded(data.replace(b"\0\0\x80\x3f", b"\0\0\x80\x7f", 1))


def test_pytorch_opens_our_zip64(tmp_path):
    save_past_4_gib(nt.save, tmp_path / "a.pt")
    found = torch.load(tmp_path / "a.pt", mmap=True)
    assert (len(found["a"]), found["b"].tolist()) == (4097 << 20, [0, 1, 2])


@pytest.mark.parametrize("metadata", [None, {"form\xe4t": 'p"t\n'}])
def test_safetensors_files_are_the_same_byte_for_byte(metadata):
    def tensors(library):
        return {
            f"{name}.{index}": view
            for name in SAFETENSORS_DTYPES
            for index, view in enumerate(views(matrix(library, name)))
        }

    theirs = {name: view.contiguous().clone() for name, view in tensors(torch).items()}
    assert nt.safetensors.save(tensors(nt), metadata) == safetensors.torch.save(theirs, metadata)


@pytest.mark.parametrize("framework", ["pt", "numpy"])
def test_safe_open(framework, tmp_path):
    names = SAFETENSORS_DTYPES if framework == "pt" else ["float32", "uint8"]
    safetensors.torch.save_file({name: matrix(torch, name) for name in names}, tmp_path / "a")

    def answers(library):
        with library.safe_open(tmp_path / "a", framework) as file:
            yield file.keys(), file.offset_keys(), file.metadata()
            for name in names:
                part = file.get_slice(name)
                yield part.get_shape(), part.get_dtype(), described(file.get_tensor(name))
                yield [
                    described(part[at]) for at in (1, np.s_[:, 1:], np.s_[..., :2], np.s_[:1, 2])
                ]

    assert [*answers(nt.safetensors)] == [*answers(safetensors)]


def test_shards_as_the_hub_writes_them(tmp_path):
    tensors = {f"layer.{n}": torch.rand(99) for n in range(5)}
    for is_safe, name in (True, "model.safetensors"), (False, "pytorch_model.bin"):
        save_torch_state_dict(tensors, tmp_path, max_shard_size=800, safe_serialization=is_safe)
        found = nt.load(tmp_path / f"{name}.index.json")
        assert [*map(described, found.values())] == [*map(described, tensors.values())]


def test_a_real_model(tmp_path):
    path = hf_hub_download("distilbert/distilgpt2", "model.safetensors")
    ours, theirs = nt.safetensors.load_file(path), safetensors.torch.load_file(path)
    assert nt.safetensors.load_metadata(path) == {"format": "pt"}
    assert ours.keys() == theirs.keys()
    assert all(torch.equal(torch.from_dlpack(ours[name]), theirs[name]) for name in ours)

    name = "transformer.h.0.attn.c_attn.weight"
    nt.safetensors.save_file({name: ours[name].t().bfloat16()}, tmp_path / "a")
    found = safetensors.torch.load_file(tmp_path / "a")[name]
    assert torch.equal(found, theirs[name].t().bfloat16())


def test_the_safetensors_package_reads_through_the_stand_in(tmp_path):
    code = """
        import sys, numbatensor, safetensors
        numbatensor.install_as_torch()
        import torch, safetensors.torch
        module = torch.nn.Module()
        module.a = torch.nn.Parameter(torch.arange(6).view(2, 3).bfloat16())
        safetensors.torch.save_model(module, sys.argv[1])
        with safetensors.safe_open(sys.argv[1], "pt") as file:
            print(file.get_tensor("a").equal(module.a), file.get_slice("a")[:, 1].tolist())
    """
    assert run_python(code, tmp_path / "a.safetensors") == "True [1.0, 4.0]\n"
