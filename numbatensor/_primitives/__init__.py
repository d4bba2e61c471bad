"""The primitives: all that a backend computes. Every op is made of these and of views.

Each has a *contract*: a pure function from its settings, and its operands' tensor types and
layouts, to a *plan*, which is the result's layout and tensor type, and a launch. A contract raises
for whatever is wrong with those. It never sees a tensor or an address, so `_dispatch` can cache it.

| primitive     | computes                                                            |
| ------------- | ------------------------------------------------------------------- |
| `elementwise` | an `Op` of operands that broadcast, `where` among them              |
| `copy`        | a copy, a cast or a fill; or several, as the pieces of one result   |
| `cat`         | a concatenation                                                     |
| `gather`      | the elements that an index picks                                    |
| `scatter`     | the reverse, combined with what is there by an `Op`                 |
| `reduction`   | a reduction of an `Op`'s results, an extreme's place, or a scan     |
| `resample`    | weighted sums of neighbours along one dimension                     |
| `separable`   | weighted sums, means or maxima over boxes, by tables, on the CPU    |
| `pool`        | means or maxima of windows, in any layout                           |
| `convolution` | a convolution or its transpose, on the CPU                          |
| `warp`        | an image's values at the points of a grid, on the CPU               |
| `matmul`      | a matrix product, or distances between rows, on the CPU             |
| `matrices`    | decompositions, linear systems and determinants, on the CPU         |
| `fourier`     | Fourier transforms along one dimension, on the CPU                  |

A few more need no plan, since their operands are contiguous: compaction by a mask, and on the CPU
binary search, shuffling and non-maximum suppression.
"""
