"""Plans for new shapes, without Python: a planner is traced, and compiled code replays the trace.

Calls are of one *kind* if they differ only in their layouts' sizes and strides. Once a kind has met
a few new shapes, its planner runs once more, on traced integers. A *tape* records their arithmetic,
the outcome of each comparison as a *guard*, and the steps that build the plan from the results. So
the trace makes the planner's own plan for every shape that passes the same guards. The tape misses
only `is` between two layouts that are not both arguments, so nothing but speed may depend on that.

A shape that fails a guard goes to the planner, which raises whatever is wrong with it. If more such
shapes come, another trace branches off at that guard, and so a kind's traces form a *tree*.

| file          | job                                                           |
| ------------- | ------------------------------------------------------------- |
| `kinds.py`    | `remembered`, which wraps a planner; and when to trace it     |
| `tape.py`     | runs the planner, and records the steps                       |
| `values.py`   | the traced integers and bytes that the planner computes with  |
| `parts.py`    | takes a plan apart, to build it again or to compare it        |
| `steps.py`    | the steps and their tree, which `native/replay.py` follows    |
"""
