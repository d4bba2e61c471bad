"""Concatenation, along a dimension that the inputs have or along a new one."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._core import formats, reshaping, views
from ..._core.arguments import Ints, wrap_dim
from ..._core.layout import SCALAR, Layout, row_major
from ..._core.promotion import promote_types
from ..._core.tensor_types import same_device
from ..spec import Spec

_EMPTY_VECTOR: Ints = (0,)
"""A tensor of this shape joins with any other, and adds nothing."""


class Cat(NamedTuple):
    """Any number of tensors, one after the other, in their common dtype."""

    op: str
    """The name `cat`, or `stack` if `dim` is a new dimension."""
    dim: int

    def results(self, *inputs: Spec) -> tuple[Spec]:
        op, dim = self
        ttype = inputs[0].ttype
        layouts = []
        for each in inputs:
            layouts.append(each.layout)
            if each.ttype is not ttype:
                same_device(op, (ttype, each.ttype))
                ttype = ttype.siblings[promote_types(ttype.dtype, each.dtype)]
        layout = _stack_layout(dim, layouts) if op == "stack" else _cat_layout(dim, layouts)
        return (Spec(ttype, layout),)


class CatInto(NamedTuple):
    """`Cat` for `run_into`. Its output may have any dtype and any strides."""

    op: str
    dim: int


def _cat_layout(dim: int, layouts: Sequence[Layout]) -> Layout:
    first = layouts[0]
    if first.shape == _EMPTY_VECTOR:
        first = next((each for each in layouts if each.shape != _EMPTY_VECTOR), first)
        dim = 0 if first.shape == _EMPTY_VECTOR else dim
    ndim = first.ndim
    if not 0 <= dim < ndim:
        _refuse_scalars(layouts)
        dim = wrap_dim(dim, ndim, "cat")
    before, after = first.shape[:dim], first.shape[dim + 1 :]
    length = 0
    for each in layouts:
        shape = each.shape
        if each is first or (
            each.ndim == ndim and shape[:dim] == before and shape[dim + 1 :] == after
        ):
            length += shape[dim]
        elif shape != _EMPTY_VECTOR:
            _refuse_scalars(layouts)
            raise RuntimeError(
                f"cat(): Sizes of tensors must match except in dimension {dim}. Expected "
                f"{list(first.shape)} but got {list(shape)} for tensor number "
                f"{layouts.index(each)} in the list."
            )
    shape = before + (length,) + after
    if ndim < 4 or len(suggested := set(map(formats.suggested_format, set(layouts)))) > 1:
        return row_major(shape)
    return formats.in_format(shape, suggested.pop(), "cat")


def _refuse_scalars(layouts: Sequence[Layout]) -> None:
    if SCALAR in layouts:
        raise RuntimeError(
            f"cat(): zero-dimensional tensor (at position {layouts.index(SCALAR)}) cannot be "
            "concatenated; use stack"
        )


def _stack_layout(dim: int, layouts: Sequence[Layout]) -> Layout:
    first = layouts[0]
    shape = first.shape
    all_standard = first.is_standard
    dim = dim if 0 <= dim <= first.ndim else wrap_dim(dim, first.ndim + 1, "stack")
    for each in layouts:
        if each is not first:
            all_standard = False
            if each.shape != shape:
                raise RuntimeError(
                    f"stack expects each tensor to be equal size, but got {list(shape)} at entry "
                    f"0 and {list(each.shape)} at entry {layouts.index(each)}"
                )
    stacked = shape[:dim] + (len(layouts),) + shape[dim:]
    if all_standard or first.ndim < 3:  # there is no other format
        return row_major(stacked)
    if dim < first.ndim:
        return reshaping.view(_cat_layout(dim, layouts), stacked)
    return _cat_layout(dim, [views.unsqueeze(each, dim) for each in layouts])
