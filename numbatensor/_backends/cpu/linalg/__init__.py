"""Factorisations and linear systems of real matrices that fit in the cache.

A unit of work is one matrix of a batch. A kernel copies it into scratch memory as float64, with
each row padded to whole vectors. There it runs the textbook's unblocked method, whose inner loops
are operations on whole rows. It rounds once, as it stores the results. So one kernel serves float32
and float64, and any strides. Larger and complex matrices are left to the decompositions.

| file                 | job                                                              |
| -------------------- | ---------------------------------------------------------------- |
| `plan.py`            | the records, and which matrices each kernel takes                |
| `matrix.py`          | the record of a strided matrix; loading and storing one          |
| `row_operations.py`  | the inner loops, in vectors                                      |
| `lu.py`              | Gaussian elimination with partial pivoting, and determinants     |
| `cholesky.py`        | Cholesky's factors                                               |
| `substitution.py`    | triangular systems, and through them all square ones             |
| `qr.py`              | Householder's QR; ranks, pseudoinverses and least squares        |
| `symmetric_eigen.py` | the symmetric eigenproblem, by the implicit QR algorithm         |
"""
