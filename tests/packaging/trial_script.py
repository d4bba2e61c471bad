"""What the frozen wheel of the tests is made for: the examples named, a chain and an own op."""

import runpy
import sys

import torch


@torch.elementwise
def cube(a):
    return a * a * a


@torch.compile
def chain(x):
    return cube(x + 1) - 5


if __name__ == "__main__":
    assert chain(torch.ones(300_000))[-1].item() == 3
    assert torch.conv1d(torch.ones(1, 1, 30), torch.ones(1, 1, 3))[0, 0, 0].item() == 3
    for example in sys.argv[1:]:
        sys.argv = [example]
        runpy.run_path(example, run_name="__main__")
