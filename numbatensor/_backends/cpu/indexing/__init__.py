"""Gathers, scatters and masks.

A gather or a scatter is a walk over blocks, whose step reads the index as it goes. A gather checks
each index as it uses it, since a failed one has written only to a new result. A scatter's indices
are checked beforehand. Threads never share a place in the target, so timing decides no result:
they take different lines along the indexed dimension or, if those are few, different ranges of it.

A mask is read twice: once to count each stretch of it, and once to move the elements.

| file                 | job                                                             |
| -------------------- | --------------------------------------------------------------- |
| `plan.py`            | registers the implementations of the three files below          |
| `gather_plan.py`     | gathers, whose general step is in `movement/strided_gather.py`  |
| `scatter_plan.py`    | scatters, and the check of indices                              |
| `mask_plan.py`       | counting, finding, picking and replacing by a mask              |
| `gather_runs.py`     | the steps of large gathers of rows, which prefetch and stream   |
| `gather_elements.py` | the steps of large gathers of single elements                   |
| `scatter.py`         | the kernels of `scatter_plan.py`                                |
| `masks.py`           | the kernels of `mask_plan.py`                                   |
"""
