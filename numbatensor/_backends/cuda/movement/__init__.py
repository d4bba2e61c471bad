"""Copies between layouts.

A thread finds its element from its number and the strides, so one kernel serves every layout. Two
cases have their own: a contiguous copy moves 16 bytes at a time, and a transposition goes through
shared memory, so that both its reads and its writes coalesce. Pads and rolls are made of copies.

| file                 | job                                       |
| -------------------- | ----------------------------------------- |
| `plan.py`            | the implementations                       |
| `contiguous_copy.py` | one run of bytes                          |
| `strided_gather.py`  | any strides, or an index                  |
| `transpose.py`       | batched transposition, in tiles           |
| `cat.py`             | concatenation, in one launch              |
| `where.py`           | selection by a mask, as an elementwise op |
"""
