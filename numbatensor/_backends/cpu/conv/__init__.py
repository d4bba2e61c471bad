"""Convolutions, as indirect matrix products: GEMM's micro-kernel, with no im2col copy.

Step k of the product is a *tap*: one input channel at one place in the filter. The output is cut
into *patches* that fit the cache. The input of a patch is packed, padding included, and a table
gives each tap's offset in it. There are two kernels, which differ in what a vector holds. What
both decline, or refuse, runs by im2col or col2im: the decomposition, in `_ops/nn/convolution.py`.

**The blocked kernel** takes the layers of networks, and its vectors hold filters. A pixel is
broadcast from wherever it lies, so no stride or size of image leaves a lane idle. Weights are
transposed as they are packed, and so are results that are not channels-last. It has three methods.

| file             | job                                                               |
| ---------------- | ----------------------------------------------------------------- |
| `blocked_plan.py`| which convolutions it takes, and its tables                       |
| `tiling_plan.py` | the method, the blocks and the patch                              |
| `records.py`     | what it shares with those plans                                   |
| `blocked.py`     | the kernel: pack, multiply by the method, and copy the totals out |
| `tiles.py`       | register tiles, and the direct method                             |
| `winograd.py`    | the method for 3 x 3 filters with a stride of 1                   |
| `depthwise.py`   | the method for filters that have a channel each                   |
| `copy_matrix.py` | every copy, transposition and cast                                |
| `lookahead.py`   | the queue of memory to prefetch                                   |

**The general kernel** takes the rest: a few filters, as for an image's colours, three dimensions,
float64, and transposed convolutions. Its vectors hold pixels, and the weights are read as they lie.

For that, each tap must read consecutive elements at any stride. So a patch is packed in *pieces*: a
piece has every stride-th element from some origin. With a stride of 2, a row has two pieces, its
even elements and its odd ones. A packed channel is then one long row to the micro-kernel, however
short the image's rows are. The few results that fall between two rows are computed and dropped.

A transposed convolution with a stride of s is s ordinary ones with a stride of 1, called *phases*.
Phase r has the outputs r, r + s, r + 2s and so on, and only the taps that reach those. An ordinary
convolution has one phase.

Every convolution is taken as three-dimensional, with sizes of 1 where it has fewer dimensions.

| file            | job                                                              |
| --------------- | ---------------------------------------------------------------- |
| `plan.py`       | which convolutions it takes, its records and its tables          |
| `patch_plan.py` | along one dimension: the phases, the taps and the pieces         |
| `conv.py`       | the kernel: pack a patch, compute it in tiles, and copy it out   |
"""
