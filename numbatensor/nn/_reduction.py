"""The old ways to say how a loss is reduced: by a number, or by two flags."""

from .._ops.nn.loss_terms import REDUCTIONS, reduction_of

__all__: list[str] = []


def get_enum(reduction: str) -> int:
    """The number of `"none"`, `"mean"` or `"sum"`."""
    how = "mean" if reduction == "elementwise_mean" else reduction
    return REDUCTIONS.index(reduction_of("get_enum", None, None, how))


def legacy_get_string(
    size_average: bool | None, reduce: bool | None, emit_warning: bool = True
) -> str:
    """The reduction that two flags stand for."""
    how = "none" if reduce is False else "sum" if size_average is False else "mean"
    return reduction_of("loss", size_average, reduce, how) if emit_warning else how


def legacy_get_enum(
    size_average: bool | None, reduce: bool | None, emit_warning: bool = True
) -> int:
    """The number of the reduction that two flags stand for."""
    return get_enum(legacy_get_string(size_average, reduce, emit_warning))
