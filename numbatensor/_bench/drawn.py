"""Transpositions and gathers whose shapes are drawn from a seed, on which nothing was tuned.

To tune a kernel, draw from another seed.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .._core.arguments import Ints
from .case import Case
from .movement import gather, index_select, permute_into

SEED = 2027
_TRANSPOSITIONS = 16
_TRANSPOSED_ELEMENTS = 50_000_000
_GATHERS = 16
_DTYPES = "float32", "float32", "float16", "int64", "uint8"


def _shape(numbers: random.Random, ndim: int, numel: int) -> list[int]:
    """Sizes of about `numel` elements in all, of which one may be some times another."""
    weights = [2 ** numbers.uniform(-2, 2) for _ in range(ndim)]
    scale = (numel / math.prod(weights)) ** (1 / ndim)
    return [max(round(weight * scale), 2) for weight in weights]


def _permutation(numbers: random.Random, ndim: int) -> Ints:
    """One in which no two dimensions stay together, and so merge."""
    while True:
        order = numbers.sample(range(ndim), ndim)
        if all(after != before + 1 for before, after in pairwise(order)):
            return tuple(order)


def transpositions(seed: int = SEED) -> Iterator[Case]:
    """As in HPTT's benchmark: about 200 MB, and each side's last size a multiple of 16."""
    numbers = random.Random(seed)
    for k in range(_TRANSPOSITIONS):
        order = _permutation(numbers, 2 + k % 5)
        shape = _shape(numbers, len(order), _TRANSPOSED_ELEMENTS)
        last_dims = {len(order) - 1, order[-1]}
        for dim in last_dims:
            shape[dim] = max(round(shape[dim] / 16), 1) * 16
        if others := [dim for dim in range(len(order)) if dim not in last_dims]:
            longest = max(others, key=shape.__getitem__)
            shape[longest] = round(shape[longest] * _TRANSPOSED_ELEMENTS / math.prod(shape))
        yield replace(permute_into(tuple(shape), order), family="hptt, held out")


def gathers(seed: int = SEED) -> Iterator[Case]:
    """From a quarter of a million to 16 million elements, along any of two or three dimensions."""
    numbers = random.Random(seed)
    for k in range(_GATHERS):
        shape = tuple(_shape(numbers, numbers.choice([2, 3]), int(2 ** numbers.uniform(18, 24))))
        dim, dtype = numbers.randrange(len(shape)), numbers.choice(_DTYPES)
        count = round(shape[dim] * 2 ** numbers.uniform(-1, 1))
        case = gather(shape, dim, dtype) if k % 2 else index_select(shape, dim, count, dtype)
        yield replace(case, family="gather, held out")
