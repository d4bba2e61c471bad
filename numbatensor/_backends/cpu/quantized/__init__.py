"""Products of float activations and int8 weights, in one launch.

    for each block of rows:             round them to int8, into the thread's scratch memory
        for each strip of columns:      its weights are read as they lie, and the next prefetched
            for each mr rows:
                for each block of k:    a register tile sums products of bytes, exactly, in int32,
                                        and is added to float32 totals, times the block's scales
                the totals are multiplied by the weights' scales, and stored with the bias

The weights were packed when their layer was made, so the same loops serve one row, where memory is
the limit, and thousands. `simd/byte_dots.py` has the instructions, which are all exact.

| file             | job                                                       |
| ---------------- | --------------------------------------------------------- |
| `plan.py`        | the records, the units, and the extensions of this CPU    |
| `int8_gemm.py`   | the task, and its register tile                           |
| `activations.py` | the rounding of rows, and how they lie in scratch memory  |
| `probe.py`       | asks the CPU for the one extension that NumPy leaves out  |
"""
