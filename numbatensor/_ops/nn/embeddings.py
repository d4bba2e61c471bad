"""Looking up rows of a table, one by one or in bags."""

from ..._core import dtypes
from ..._dispatch.copying import cast
from ..._primitives.errors import UnsupportedDtype
from ..._scalar.table import FLOATS
from ..._tensor.tensor import Tensor, alias_of
from ..arguments import Real
from ..creation.ranges import counting
from ..declaration import function
from ..indexing.bounds import all_below
from ..indexing.gather import select_rows
from ..sorting.searching import search_sorted

_INDEX_DTYPES = dtypes.int64, dtypes.int32


def _check_table(name: str, weight: Tensor, padding_idx: int | None) -> None:
    if weight._layout.ndim != 2:
        raise RuntimeError(f"{name}(): weight must be 2-D, got the shape {weight.shape}")
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise AssertionError(f"{name}(): padding_idx must be within {len(weight)} rows")


@function
def embedding_renorm_(input: Tensor, indices: Tensor, max_norm: Real, norm_type: Real) -> Tensor:
    """Shorten to `max_norm` each of the rows that `indices` names, if it is longer."""
    _check_table("embedding_renorm_", input, None)
    index = indices.reshape(-1)
    rows = select_rows("embedding_renorm_", input, index)
    norms = rows.norm(norm_type, 1, True)
    shortened = rows * (max_norm / (norms + 1e-7))
    return input.index_copy_(0, index.long(), shortened.where(norms > max_norm, rows))


@function(namespace="nn.functional")
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `input` names. `max_norm` first shortens those rows in place.

    `padding_idx`, `scale_grad_by_freq` and `sparse` concern only gradients.
    """
    _check_table("embedding", weight, padding_idx)
    if max_norm is not None:
        embedding_renorm_(weight, input, max_norm, norm_type)
    return select_rows("embedding", weight, input)


def _bags_of(input: Tensor, offsets: Tensor | None, has_end: bool) -> tuple[Tensor, int]:
    """The bag of each index, and how many bags there are. An index past the end has that number."""
    longs = input._type.siblings[dtypes.int64]
    if input.ndim == 2 and offsets is None:
        return counting(len(input), longs)[:, None].expand(input.shape).reshape(-1), len(input)
    if input.ndim != 1 or offsets is None or offsets.ndim != 1:
        raise ValueError(
            "embedding_bag(): expected a matrix of indices, or a vector of them and one of "
            f"offsets; got {input.shape} and {None if offsets is None else offsets.shape}"
        )
    if offsets.dtype not in _INDEX_DTYPES or len(offsets) < has_end:
        raise RuntimeError(
            "embedding_bag(): offsets must be int64 or int32, and with include_last_offset not "
            f"empty; got {len(offsets)} of {offsets.dtype}"
        )
    starts, limit = offsets.long(), len(input) + 1
    starts_at_zero = all_below(starts[:1], 1)
    if not (starts_at_zero and all_below(starts, limit) and all_below(starts.diff(), limit)):
        raise RuntimeError(f"embedding_bag(): offsets must rise from 0 to at most {len(input)}")
    bags = search_sorted(starts, counting(len(input), longs), True).sub_(1).clamp_min_(0)
    return bags, len(starts) - has_end


@function(namespace="nn.functional")
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """The `"sum"`, `"mean"` or `"max"` of the rows of `weight` that each bag names.

    A bag is a row of `input`, or the run of it from one offset to the next. `padding_idx` is left
    out of every bag, and an empty bag gives zeros.
    """
    name, of = "embedding_bag", weight.dtype
    if mode not in ("sum", "mean", "max") or weight.ndim != 2:
        raise ValueError(
            f"{name}(): expected a 2-D weight and the mode 'sum', 'mean' or 'max', "
            f"got {weight.shape} and {mode!r}"
        )
    if of not in FLOATS:
        raise UnsupportedDtype(f"{name}() is not implemented for {of}; call .float()")
    bags, count = _bags_of(input, offsets, bool(include_last_offset))
    index = input.reshape(-1)
    if index.dtype not in _INDEX_DTYPES or not all_below(index.long(), len(weight)):
        raise RuntimeError(f"{name}(): indices must be int64 or int32, from 0 to {len(weight) - 1}")
    rows = cast(embedding(index, weight, padding_idx, max_norm, norm_type), of._opmath)
    if per_sample_weights is not None:
        _check_sample_weights(per_sample_weights, input, weight, mode)
        rows.mul_(cast(per_sample_weights, rows.dtype).reshape(-1, 1))
    if padding_idx is not None:
        bags = bags.masked_fill(index == padding_idx % len(weight), count)
    totals = rows.new_zeros(count + 1, weight.shape[1])  # the last is for what is in no bag
    if mode == "max":
        totals.scatter_reduce_(0, bags[:, None].expand_as(rows), rows, "amax", include_self=False)
    else:
        totals.index_add_(0, bags, rows)
    if mode == "mean":
        sizes = bags.new_zeros(count + 1).index_add_(0, bags, bags.new_ones(len(bags)))
        totals.div_(cast(sizes.clamp_min_(1), rows.dtype)[:, None])
    return cast(alias_of(totals[:count]), of)


def _check_sample_weights(factors: Tensor, input: Tensor, weight: Tensor, mode: str) -> None:
    name = "embedding_bag(): per_sample_weights"
    if factors.shape != input.shape:
        raise ValueError(f"{name} must have the shape {input.shape}, got {factors.shape}")
    if mode != "sum":
        raise NotImplementedError(f"{name} needs the mode 'sum', got {mode!r}")
    if factors.dtype is not weight.dtype:
        raise RuntimeError(f"{name} must be of {weight.dtype}, got {factors.dtype}")
