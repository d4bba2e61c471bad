"""Sorting, selection, searching and counting.

`sort`, `topk`, `median` and `kthvalue` all take some ranks of each line's stable order. Elements
first become *keys*: signed integers that compare as the elements do. Short lines lie side by side
in the lanes of a vector, where a key's rank is the count of those that precede it. In a long line,
bisection on the keys' values narrows a bracket around the wanted ranks, and a radix sort orders
only the keys within it.

| file               | job                                                       |
| ------------------ | --------------------------------------------------------- |
| `plan.py`          | the records, the thresholds and the implementations       |
| `keys.py`          | keys, and vectors of them                                 |
| `rank_sort.py`     | the ranks of short lines                                  |
| `radix_select.py`  | the ranks of long lines                                   |
| `radix_sort.py`    | the sort that long lines end with                         |
| `binary_search.py` | `searchsorted`                                            |
| `runs.py`          | runs of equal neighbours, for `unique` and `mode`         |
| `histogram.py`     | counts in bins                                            |
| `nms.py`           | non-maximum suppression                                   |
"""
