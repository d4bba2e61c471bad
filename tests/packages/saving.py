"""Save and open models on whatever `import torch` gives. Its arguments are `STEP FOLDER`.

PyTorch takes the step `write`, numbatensor then `convert`, and PyTorch then `reopen`. Each step
leaves what it computed in the folder.
"""

import json
import pickle
import struct
import sys
import warnings
from pathlib import Path

import huggingface_hub
import numpy as np
import safetensors.torch
import torch

from .worker import do_without_extensions, plain

if "numbatensor" not in torch.__version__:
    do_without_extensions()

import transformers
import ultralytics

SMALL = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "vocab_size": 50}
CONFIG = transformers.LlamaConfig(**SMALL, num_hidden_layers=1, tie_word_embeddings=True)
SHARD = "4KB"
DTYPES = """
    bool uint8 int8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64
    complex64 float8_e4m3fn float8_e5m2
""".split()  # noqa: SIM905
PARTS = ..., 1, slice(1, None), (slice(None), slice(1, 3)), (-1, slice(None, None, 2)), slice(0, 0)
WAYS = {
    "pretrained": lambda model, to: model.save_pretrained(to),
    "pretrained_shards": lambda model, to: model.save_pretrained(to, max_shard_size=SHARD),
    "hub_model": lambda model, to: huggingface_hub.save_torch_model(model, to),
    "hub_shards": lambda model, to: huggingface_hub.save_torch_state_dict(
        model.state_dict(), to, max_shard_size=SHARD
    ),
    "hub_pickle": lambda model, to: huggingface_hub.save_torch_model(
        model, to, safe_serialization=False
    ),
    "safetensors": lambda model, to: safetensors.torch.save_model(model, to / "model.safetensors"),
}


def logits(model):
    assert model.lm_head.weight is model.model.embed_tokens.weight
    return model.eval()(torch.tensor([[1, 2, 3]])).logits


def pretrained(folder):
    return transformers.LlamaForCausalLM.from_pretrained(folder)


def save_every_way(model, root):
    for name, save in WAYS.items():
        (root / name).mkdir(parents=True)
        save(model, root / name)
        CONFIG.save_pretrained(root / name)


def open_every_way(root):
    found = {name: logits(pretrained(root / name)) for name in WAYS}
    for name in "hub_model", "hub_shards", "hub_pickle":
        model = transformers.LlamaForCausalLM(CONFIG)
        huggingface_hub.load_torch_model(model, root / name, safe=name != "hub_pickle")
        found[f"load_torch_model of {name}"] = logits(model)
    model = transformers.LlamaForCausalLM(CONFIG)
    safetensors.torch.load_model(model, root / "safetensors/model.safetensors")
    return found | {"load_model": logits(model)}


def write_misaligned(path):
    """A tensor of each dtype, after a header of an odd length."""
    numbers = torch.arange(12).view(3, 4)
    data = safetensors.torch.save({name: numbers.to(getattr(torch, name)) for name in DTYPES})
    (length,) = struct.unpack_from("<Q", data)
    header = data[8 : 8 + length] + b" "
    assert json.loads(header).keys() == set(DTYPES)
    path.write_bytes(struct.pack("<Q", len(header)) + header + data[8 + length :])


def read_misaligned(path):
    def described(tensor):
        return str(tensor.dtype), tensor.to(torch.complex128 if tensor.is_complex() else float)

    with safetensors.safe_open(path, framework="pt") as file:
        return {
            name: [
                described(file.get_tensor(name)),
                *[described(file.get_slice(name)[part]) for part in PARTS],
            ]
            for name in DTYPES
        }


def write_yolo(path):
    """Untrained weights find nothing, so its statistics come from noise, with no class bias."""
    yolo = ultralytics.YOLO("yolo11n.yaml")
    for module in yolo.model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1
    for branch in yolo.model.model[-1].cv3:
        branch[-1].bias.zero_()
        branch[-1].weight.mul_(0.1)  # or many scores would tie at 1
    yolo.model.train()(torch.rand(32, 3, 96, 96))
    yolo.save(path)


def detections(path, save_as=None):
    yolo = ultralytics.YOLO(path)
    if save_as:
        yolo.save(save_as)
    image = np.random.default_rng(0).integers(0, 256, (96, 96, 3), np.uint8)
    return yolo(image, imgsz=96, max_det=5, verbose=False)[0].boxes.data.T.unbind()


def write(root):
    torch.manual_seed(0)
    model = transformers.LlamaForCausalLM(CONFIG)
    save_every_way(model, root / "theirs")
    write_misaligned(root / "odd.safetensors")
    write_yolo(root / "theirs.pt")
    return {
        "logits": logits(model),
        "slices": read_misaligned(root / "odd.safetensors"),
        "boxes": detections(root / "theirs.pt"),
    }


def convert(root):
    models = open_every_way(root / "theirs")
    save_every_way(pretrained(root / "theirs/pretrained"), root / "ours")
    for name in "pretrained", "pretrained_shards":  # its weights may lie in the files it replaces
        model = pretrained(own := root / "ours" / name)
        WAYS[name](model, own)
        models[f"{name}, after saving over itself"] = logits(model)
    return {
        "models": models,
        "slices": read_misaligned(root / "odd.safetensors"),
        "boxes": detections(root / "theirs.pt", save_as=root / "ours.pt"),
    }


def reopen(root):
    return {"models": open_every_way(root / "ours"), "boxes": detections(root / "ours.pt")}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    step, root = sys.argv[1], Path(sys.argv[2])
    with torch.no_grad():
        (root / step).write_bytes(pickle.dumps(plain(globals()[step](root))))
