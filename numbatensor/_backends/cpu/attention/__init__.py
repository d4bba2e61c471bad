"""Scaled dot-product attention, which never holds more than a tile of the scores.

The keys go by in blocks. Each query keeps the largest score so far, the sum of its weights relative
to that, and the total of its weighted values; a larger score scales both down. This is the running
softmax of FlashAttention.

The heads that share their keys and values are a *group*, and each is a *member* of it. A group's
queries are the *rows* of one problem, ordered by position and then by member, so each block of keys
serves them all. Many rows are bound by arithmetic, and each takes a lane of the vectors. A few are
bound by memory, and the vectors then run along the keys and values as those lie.

The dtype of an operand is a parameter, so one kernel serves float32 and the narrow floats.

| file         | job                                                                  |
| ------------ | -------------------------------------------------------------------- |
| `plan.py`    | the choice of a kernel, its records, its units and its scratch       |
| `flash.py`   | the task for many rows                                               |
| `panels.py`  | its arithmetic on one tile                                           |
| `masks.py`   | which keys of a tile it may skip, and the bias of the others         |
| `decode.py`  | the task for a few rows, as when a decoder adds a token to its cache |
| `rows.py`    | finding rows, and moving them between any dtype and scratch memory   |
| `softmax.py` | the state of the running softmax, and its exponential                |
"""
