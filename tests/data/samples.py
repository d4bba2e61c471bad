"""Datasets that a spawned worker can import."""

import os
import random

import numpy as np

import numbatensor as nt
from numbatensor.utils import data


class Calls(data.Dataset):
    """A sample is a function's result for its index."""

    def __init__(self, function, length=6):
        self.function, self.length = function, length

    def __getitem__(self, index):
        return self.function(index)

    def __len__(self):
        return self.length


def pid(index):
    return os.getpid()


def draws(index):
    info = data.get_worker_info()
    numbers = nt.rand(1).item(), random.random(), np.random.rand()
    return info.id, info.num_workers, info.seed, nt.get_num_threads(), *numbers


def image(index):
    """It is far larger than a pipe's buffer."""
    return nt.full((300_000,), float(index))
