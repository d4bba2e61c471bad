"""Convert a model's bfloat16 shards to float16 safetensors, one layer in memory at a time.

Each shard has a slice of every weight, as tensor parallelism leaves them. The rows of the query and
key weights are also reordered, from interleaved rotary pairs to two halves.
"""

import tempfile
from pathlib import Path

from tqdm import tqdm

import numbatensor as torch
from numbatensor.safetensors import save_file

SHARDS, HEAD = 2, 128
JOINED_ALONG = {"wq": 0, "wk": 0, "wv": 0, "wo": 1, "w1": 0, "w2": 1}


def inputs(folder, layers=12, width=1024):
    torch.manual_seed(0)
    values = torch.randn(4 * width * width).bfloat16()
    paths = [Path(folder, f"shard.{number}.pth") for number in range(SHARDS)]
    for number, path in enumerate(paths):
        shard = {}
        for layer in range(layers):
            for name, dim in JOINED_ALONG.items():
                shape = [width, width]
                shape[dim] = (4 * width if name in ("w1", "w2") else width) // SHARDS
                start = layer * SHARDS + number
                piece = values[start : start + shape[0] * shape[1]]
                shard[f"{layer}.{name}"] = piece.view(shape).clone()
        torch.save(shard, path)
    return paths, layers, Path(folder)


def in_halves(weight):
    rows, columns = weight.shape
    return weight.view(rows // HEAD, HEAD // 2, 2, columns).transpose(1, 2).reshape(rows, columns)


def run(paths, layers, folder):
    targets = [folder / f"layer.{layer}.safetensors" for layer in range(layers)]
    shards = [torch.load(path, mmap=True, weights_only=True) for path in paths]
    for layer, target in enumerate(tqdm(targets, "layers", disable=None)):
        weights = {}
        for name, dim in JOINED_ALONG.items():
            # A tensor that is dropped takes its pages out of memory.
            weight = torch.cat([shard.pop(f"{layer}.{name}") for shard in shards], dim)
            weights[name] = (in_halves(weight) if name in ("wq", "wk") else weight).half()
        save_file(weights, target)
    return targets


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(sum(path.stat().st_size for path in run(*inputs(scratch))) >> 20, "MiB written")
