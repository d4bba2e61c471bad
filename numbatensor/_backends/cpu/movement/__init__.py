"""Copies between layouts, at the speed of memory.

Kernels here are compiled for the width of an element, never for its dtype. All of them write whole
cache lines where they can, and bypass the cache when the result is too large for it.

A strided copy takes the first of these ways that suits it:

1. Both sides are one run: `contiguous_copy`, or `fill` if the source is one value.
2. It is a large transposition: `transpose`, in tiles.
3. Its inner dimensions are all short: `pattern`, which repeats a list of moves.
4. Otherwise it is a walk over blocks, whose step is `strided_gather`, or one of `interleave` for a
   few channels. Elementwise ops bring their operands into rows by the same steps.

| kernel               | plan                | job                                          |
| -------------------- | ------------------- | -------------------------------------------- |
|                      | `plan.py`           | the implementations, and the choice above    |
| `contiguous_copy.py` | `copy_plan.py`      | one run, and the runs inside other kernels   |
| `fill.py`            | `copy_plan.py`      | one value everywhere                         |
| `strided_gather.py`  | `copy_plan.py`      | a block with any strides, or by an index     |
| `interleave.py`      | `copy_plan.py`      | between a few planes and pixels              |
| `transpose/`         | its own             | large permutations                           |
| `pattern.py`         | `pattern_plan.py`   | permutations of short dimensions             |
| `cat.py`             | `cat_plan.py`       | concatenation                                |
| `pad.py`             | `pad_plan.py`       | pads, rolls and triangles                    |
| `where.py`           |                     | selection by a mask, as an elementwise step  |
"""
