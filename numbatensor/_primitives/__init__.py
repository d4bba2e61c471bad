"""The primitives: all that a backend computes. Every op is made of these and of views.

A primitive is a named tuple of parameters. Its method `results` takes the operands' specs and gives
those of the results, or raises for whatever is wrong. It never sees a tensor, an address or a
backend, so the runner can remember what follows from it. `spec.py` has that protocol.

Each file or folder here is a *family*, whose implementations are in each backend's folder of the
same name. Its decompositions are beside the ops that run it.

| family        | computes                                                              | on CUDA |
| ------------- | --------------------------------------------------------------------- | ------- |
| `elementwise` | an `Op` or a fused chain of operands that broadcast; casts; `where`   | yes     |
| `chains`      | several pieces of a fused chain in one loop                           |         |
| `movement`    | copies and fills, `cat`, pads, rolls and triangles                    | some    |
| `indexing`    | gathers, scatters, and selection by a mask                            | some    |
| `reduction`   | reductions, the places of extremes, scans and softmax                 | some    |
| `norm`        | `layer_norm`, `rms_norm`, `group_norm` and `batch_norm`               |         |
| `gemm`        | matrix products, inner products and Euclidean distances               | some    |
| `quantized`   | products with packed int8 weights                                     |         |
| `attention`   | scaled dot-product attention                                          |         |
| `conv`        | convolutions and their transposes                                     |         |
| `pool`        | the means and maxima of windows                                       | yes     |
| `resize`      | `interpolate` and `grid_sample`                                       | some    |
| `sort`        | sorts, selection by rank, searches, runs, bins and suppression        |         |
| `linalg`      | factorisations, determinants and linear systems                       |         |
| `fft`         | Fourier transforms along one dimension                                |         |
| `creation`    | ranges, windows and the indices of triangles                          |         |
| `random`      | draws from a generator's stream                                       |         |

`sliding_window.py` and `taps.py` have the geometry that convolution, pooling and resizing share.
"""
