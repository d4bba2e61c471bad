"""Gathers, scatters and masks.

A gather checks each index as it uses it, and its launch waits to hear of a bad one. A scatter that
combines gives each line along the indexed dimension to one thread, so timing decides no sum. A mask
is counted in stretches, and then each thread moves the elements of one.

| file           | job                                                                       |
| -------------- | ------------------------------------------------------------------------- |
| `plan.py`      | gathers, whose kernel is in `movement/strided_gather.py`, and scatters    |
| `mask_plan.py` | counting, finding and picking by a mask                                   |
| `scatter.py`   | the kernels of scatters                                                   |
| `masks.py`     | the kernels of masks                                                      |
"""
