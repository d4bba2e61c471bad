"""The named tuples that functions return, as in `torch.return_types`."""

from ._ops import results as _results

__all__ = ["max", "median", "min", "sort", "topk"]

max, min, median = _results.Max, _results.Min, _results.Median
sort, topk = _results.Sort, _results.Topk
