"""Convolutions, as indirect matrix products: GEMM's micro-kernel, with no im2col copy.

The filters are the rows of `a`, and the output's pixels are the columns of `b`. Step k is a *tap*:
one input channel at one place in the filter. A table gives each tap's offset in both.

For that, every tap must read consecutive elements, whatever the stride. So the output is cut into
*patches* that fit the cache, and the input of a patch is packed, padding included, in *pieces*: a
piece has every stride-th element from some origin. With a stride of 2, a row has two pieces, its
even elements and its odd ones. A packed channel is then one long row to the micro-kernel, however
short the image's rows are. The few results that fall between two rows are computed and dropped.

A transposed convolution with a stride of s is s ordinary ones with a stride of 1, called *phases*.
Phase r has the outputs r, r + s, r + 2s and so on, and only the taps that reach those. An ordinary
convolution has one phase.

Every convolution is taken as three-dimensional, with sizes of 1 where it has fewer dimensions.
What `plan.py` declines, or the kernel refuses, runs by im2col or col2im: that is the decomposition,
in `_ops/nn/convolution.py`.

| file            | job                                                              |
| --------------- | ---------------------------------------------------------------- |
| `plan.py`       | which convolutions the kernel takes, its records and its tables  |
| `patch_plan.py` | along one dimension: the phases, the taps and the pieces         |
| `conv.py`       | the kernel: pack a patch, compute it in tiles, and copy it out   |
"""
