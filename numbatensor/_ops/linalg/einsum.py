"""`einsum`, as views, sums and matrix products of its operands, two at a time."""

import math
import re
import string
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core import caches
from ..._core.arguments import Ints, integer
from ..._core.layout import Layout, row_major, strided
from ..._dispatch.copying import cast
from ..._dispatch.runner import run
from ..._primitives.gemm import Matmul
from ..._scalar.table import INEXACT
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..declaration import function
from .products import sum_products

_LETTERS = string.ascii_uppercase + string.ascii_lowercase
_MATMUL = Matmul("einsum")
_TERM = re.compile(r"([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)")
Labels = tuple[str, ...]
"""A label for each dimension: a letter, or for those of `...` their distance from its end."""


def _labels(term: str, hidden: int) -> Labels:
    before, dots, after = _split_term(term)
    return (*before, *[str(k) for k in range(hidden if dots else 0, 0, -1)], *after)


def _split_term(term: str) -> tuple[str, ...]:
    if (match := _TERM.fullmatch(term)) is None:
        raise RuntimeError(f"einsum(): {term!r} must be letters, and at most one '...'")
    return match.groups("")


@caches.small
def _parse(equation: str, ranks: Ints) -> tuple[list[Labels], Labels]:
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


@caches.small
def _align(equation: str, *operands: Layout) -> tuple[list[Layout], int, Ints]:
    """Views with a dimension for each label, how many the output has, and the others."""
    inputs, output = _parse(equation, tuple([each.ndim for each in operands]))
    order = list(dict.fromkeys([*output, *[label for labels in inputs for label in labels]]))
    views = []
    for layout, labels in zip(operands, inputs):
        sizes: dict[str, int] = {}
        strides = dict.fromkeys(order, 0)
        for label, size, stride in zip(labels, layout.shape, layout.strides):
            if sizes.setdefault(label, size) != size:
                raise RuntimeError(
                    f"einsum(): {label!r} has two sizes in the shape {list(layout.shape)}"
                )
            strides[label] += stride  # a repeated label runs along the diagonal
        views.append(strided(tuple([sizes.get(x, 1) for x in order]), tuple(strides.values())))
    for label, lengths in zip(order, zip(*[each.shape for each in views])):
        if len(set(lengths) - {1}) > 1:
            raise RuntimeError(f"einsum(): the sizes {lengths} of {label!r} do not broadcast")
    return views, len(output), tuple(range(len(output), len(order)))


@caches.small
def _leading_dims(layout: Layout, ndim: int) -> Layout:
    return strided(layout.shape[:ndim], layout.strides[:ndim])


def _sum_over(tensor: Tensor, dims: Ints) -> Tensor:
    return tensor.sum(dims, True) if dims else tensor


class _Contraction(NamedTuple):
    """How two aligned operands become batches of matrices."""

    a_alone: Ints
    b_alone: Ints
    """The dimensions to sum that only one operand has."""
    inner: Ints
    """The dimensions to sum that both have."""
    a_order: Ints
    a_shape: Ints
    b_order: Ints
    b_shape: Ints
    result: Layout
    """The aligned view of the matrices' product."""


@caches.small
def _contraction(a: Ints, b: Ints, summed: Ints) -> _Contraction:
    inner = [dim for dim in summed if a[dim] != 1 != b[dim]]
    ones = [dim for dim in summed if dim not in inner]
    kept = [dim for dim in range(len(a)) if dim not in summed]
    columns = [dim for dim in kept if a[dim] == 1]
    rows = [dim for dim in kept if b[dim] == 1 and dim not in columns]
    batch = [dim for dim in kept if dim not in rows + columns]

    def merge(shape: Ints, *groups: list[int]) -> Ints:
        return tuple([math.prod([shape[dim] for dim in group]) for group in groups])

    shape = [a[dim] for dim in batch + rows] + [b[dim] for dim in columns] + [1] * len(summed)
    strides = row_major(tuple(shape)).strides
    places = [(*batch, *rows, *columns, *summed).index(dim) for dim in range(len(a))]
    return _Contraction(
        a_alone=tuple([dim for dim in ones if a[dim] != 1]),
        b_alone=tuple([dim for dim in ones if b[dim] != 1]),
        inner=tuple(inner),
        a_order=(*batch, *rows, *inner, *columns, *ones),
        a_shape=merge(a, batch, rows, inner),
        b_order=(*batch, *inner, *columns, *rows, *ones),
        b_shape=merge(b, batch, inner, columns),
        result=strided(tuple([shape[k] for k in places]), tuple([strides[k] for k in places])),
    )


def _contract(a: Tensor, b: Tensor, summed: Ints) -> Tensor:
    """The product of two aligned tensors, summed over the dimensions that nothing later needs."""
    plan = _contraction(a._layout.shape, b._layout.shape, summed)
    a = _sum_over(a, plan.a_alone)
    b = _sum_over(b, plan.b_alone)
    if not plan.inner:
        return a * b
    if plan.a_shape[1] == plan.b_shape[2] == 1 and a._type.dtype in INEXACT:
        return sum_products("einsum", a, b, plan.inner, True)
    left = a.permute(plan.a_order).reshape(plan.a_shape)
    right = b.permute(plan.b_order).reshape(plan.b_shape)
    return view_of(run(_MATMUL, left, right), plan.result)


@caches.small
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


@function
def einsum(*args: Tensor | Any) -> Tensor:
    """A sum of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or with sublists."""
    if len(args) < 2:
        raise ValueError("einsum(): expected an equation and at least one operand")
    equation: Any
    equation, operands = (
        _from_sublists(args) if isinstance(args[0], Tensor) else (args[0], args[1:])
    )
    if len(operands) == 1 and isinstance(operands[0], tuple | list):
        operands = operands[0]
    layouts, kept, summed = _align(equation, *[check_tensor(x, "einsum")._layout for x in operands])
    aligned = list(map(view_of, operands, layouts))
    if len(aligned) == 1:
        result = _sum_over(aligned[0], summed)
    elif len(aligned) == 2 and not aligned[0]._type.dtype._is_narrow:
        result = _contract(aligned[0], aligned[1], summed)
    else:
        result = _contract_in_steps(aligned, kept, summed)
    return view_of(result, _leading_dims(result._layout, kept))


def _contract_in_steps(aligned: list[Tensor], kept: int, summed: Ints) -> Tensor:
    of = aligned[0].dtype
    path = [tuple(range(len(aligned)))]
    alike = all(each.dtype is of for each in aligned)  # else promotion depends on the order
    if alike and len(aligned) > 2 and kept + len(summed) <= len(_LETTERS):
        path = _path(kept, *[each._layout.shape for each in aligned])
    # Unless one product does it all, partial sums would be kept in 16 bits.
    twice = len(aligned) > 2 or any(aligned[0].shape[k] != aligned[1].shape[k] for k in summed)
    if widened := alike and of._opmath is not of and twice:
        aligned = [cast(each, of._opmath) for each in aligned]
    for step in path:
        result, *others = [aligned[k] for k in sorted(step)]
        aligned = [each for k, each in enumerate(aligned) if k not in step]
        for k, other in enumerate(others, 1):
            done = [dim for dim in summed if all(x.shape[dim] == 1 for x in others[k:] + aligned)]
            result = _contract(result, other, tuple(done))
        aligned.append(result)
    return cast(result, of) if widened else result
