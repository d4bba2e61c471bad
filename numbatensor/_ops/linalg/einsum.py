"""`einsum`, as views, sums and matrix products of its operands, two at a time."""

import math
import re
import string
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..._core.arguments import Ints, integer
from ..._core.layout import CACHE_SIZE
from ..._dispatch.copying import cast
from ..._dispatch.host import require_host
from ..._tensor.tensor import Tensor, check_tensor
from ..declaration import function
from .products import multiply

_LETTERS = string.ascii_uppercase + string.ascii_lowercase
_TERM = re.compile(r"([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)")
Labels = tuple[str, ...]
"""One for each dimension: a letter, or for those of `...` their distance from its end."""


def _labels(term: str, hidden: int) -> Labels:
    before, dots, after = _parts(term)
    return (*before, *[str(k) for k in range(hidden if dots else 0, 0, -1)], *after)


def _parts(term: str) -> tuple[str, ...]:
    if (match := _TERM.fullmatch(term)) is None:
        raise RuntimeError(f"einsum(): {term!r} must be letters, and at most one '...'")
    return match.groups("")


@lru_cache(CACHE_SIZE)
def _parsed(equation: str, ranks: Ints) -> tuple[list[Labels], Labels]:
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(ranks):
        raise RuntimeError(f"einsum(): {equation!r} has {len(terms)} operands, got {len(ranks)}")
    hidden = [rank - len(term.replace(".", "")) for term, rank in zip(terms, ranks)]
    inputs = list(map(_labels, terms, hidden))
    for term, labels, rank in zip(terms, inputs, ranks):
        if len(labels) != rank:
            raise RuntimeError(f"einsum(): {term!r} does not match a tensor of {rank} dimensions")
    if not arrow:
        counts = Counter(filter(str.isalpha, left))
        right = "..." + "".join(sorted(letter for letter in counts if counts[letter] == 1))
    output = _labels(right, max(hidden))
    if len(set(output)) < len(output) or not set(output) <= {x for each in inputs for x in each}:
        raise RuntimeError(f"einsum(): the output {right!r} repeats a label, or has a new one")
    return inputs, output


def _without_repeats(tensor: Tensor, labels: Labels) -> tuple[Tensor, Labels]:
    for second, label in enumerate(labels):
        if (first := labels.index(label)) < second:
            if tensor.shape[first] != tensor.shape[second]:
                raise RuntimeError(f"einsum(): {label!r} has two sizes in the shape {tensor.shape}")
            rest = [each for k, each in enumerate(labels) if k not in (first, second)]
            return _without_repeats(tensor.diagonal(0, first, second), (*rest, label))
    return tensor, labels


def _summed(tensor: Tensor, dims: Sequence[int]) -> Tensor:
    return tensor.sum(tuple(dims), True) if dims else tensor


def _contracted(a: Tensor, b: Tensor, done: Sequence[int]) -> Tensor:
    """The product of two aligned tensors, summed over the dimensions that nothing later needs."""
    a = _summed(a, [dim for dim in done if a.shape[dim] != 1 == b.shape[dim]])
    b = _summed(b, [dim for dim in done if b.shape[dim] != 1 == a.shape[dim]])
    inner = [dim for dim in done if a.shape[dim] != 1]
    if not inner:
        return a * b
    rest = [dim for dim in range(a.ndim) if dim not in inner]
    columns = [dim for dim in rest if a.shape[dim] == 1]
    rows = [dim for dim in rest if b.shape[dim] == 1 and dim not in columns]
    batch = [dim for dim in rest if dim not in rows + columns]

    def grouped(x: Tensor, *groups: list[int]) -> Tensor:
        sizes = [math.prod([x.shape[dim] for dim in group]) for group in groups[:3]]
        return x.permute([dim for group in groups for dim in group]).reshape(sizes)

    left, right = grouped(a, batch, rows, inner, columns), grouped(b, batch, inner, columns, rows)
    order = batch + rows + columns + inner
    shape = [a.shape[dim] for dim in batch + rows] + [b.shape[dim] for dim in columns]
    product = multiply("einsum", left, right).view(shape + [1] * len(inner))
    return product.permute([order.index(dim) for dim in range(a.ndim)])


@lru_cache(CACHE_SIZE)
def _path(kept: int, *shapes: Ints) -> list[Ints]:
    """Which aligned operands to contract in each step, by NumPy. A result joins their end."""
    arguments: list[Any] = []
    for shape in shapes:
        dims = [dim for dim, size in enumerate(shape) if size != 1]
        arguments += np.broadcast_to(False, [shape[dim] or 2 for dim in dims]), dims
    output = [dim for dim in range(kept) if any(shape[dim] != 1 for shape in shapes)]
    # With its default limit on memory, NumPy gives up on any step that is larger than an operand.
    search = "optimal" if len(shapes) <= 4 else "greedy", 1 << 62
    return np.einsum_path(*arguments, output, optimize=search)[0][1:]


def _from_sublists(args: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    def term(sublist: Any) -> str:
        if any(each is not ... and not 0 <= integer(each, "einsum") < 52 for each in sublist):
            raise ValueError(f"einsum(): subscripts must be from 0 to 51, got {sublist}")
        return "".join("..." if each is ... else _LETTERS[each] for each in sublist)

    output = f"->{term(args[-1])}" if len(args) % 2 else ""
    return ",".join(map(term, args[1::2])) + output, args[:-1:2]


@function(host_only=True)
def einsum(*args: Any) -> Tensor:
    """A sum of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or with sublists."""
    if len(args) < 2:
        raise ValueError("einsum(): expected an equation and at least one operand")
    equation, operands = (
        _from_sublists(args) if isinstance(args[0], Tensor) else (args[0], args[1:])
    )
    if len(operands) == 1 and isinstance(operands[0], tuple | list):
        operands = operands[0]
    require_host("einsum", *operands)
    inputs, output = _parsed(
        equation, tuple([check_tensor(each, "einsum").ndim for each in operands])
    )
    order = list(dict.fromkeys([*output, *[label for labels in inputs for label in labels]]))
    aligned = []
    for tensor, labels in map(_without_repeats, operands, inputs):
        present = tensor.permute([labels.index(label) for label in order if label in labels])
        aligned.append(present[tuple([slice(None) if x in labels else None for x in order])])
    for label, sizes in zip(order, zip(*[each.shape for each in aligned])):
        if len(set(sizes) - {1}) > 1:
            raise RuntimeError(f"einsum(): the sizes {sizes} of {label!r} do not broadcast")
    summed = range(len(output), len(order))
    if len(aligned) == 1:
        return _summed(aligned[0], summed)[(..., *[0] * len(summed))]
    of, path = aligned[0].dtype, [tuple(range(len(aligned)))]
    alike = all(each.dtype is of for each in aligned)  # else promotion depends on the order
    if alike and len(aligned) > 2 and len(order) <= len(_LETTERS):
        path = _path(len(output), *[each._layout.shape for each in aligned])
    # Unless one product does it all, partial sums would be kept in 16 bits.
    twice = len(aligned) > 2 or any(aligned[0].shape[k] != aligned[1].shape[k] for k in summed)
    if widened := alike and of._opmath is not of and twice:
        aligned = [cast(each, of._opmath) for each in aligned]
    for step in path:
        result, *others = [aligned[k] for k in sorted(step)]
        aligned = [each for k, each in enumerate(aligned) if k not in step]
        for k, other in enumerate(others, 1):
            done = [dim for dim in summed if all(x.shape[dim] == 1 for x in others[k:] + aligned)]
            result = _contracted(result, other, done)
        aligned.append(result)
    return (cast(result, of) if widened else result)[(..., *[0] * len(summed))]
