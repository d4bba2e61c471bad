"""The dispatcher: from a primitive and its tensors to a launch.

It alone remembers plans, allocates results, writes to `out=`, keeps inputs apart from the output,
and hands work over to fusion.

| file                            | job                                                        |
| ------------------------------- | ---------------------------------------------------------- |
| `runner.py`, `planning.py`      | `run`, the one way from a primitive to its implementation  |
| `elementwise.py`, `copying.py`  | `apply` and copies, with their plans in `*_plans.py`       |
| `producing.py`                  | how those two make a tensor and launch a loop on it        |
| `traces/`                       | how a planner is traced, so that a new shape can skip it   |
| `native/`                       | the busiest of these functions, in compiled code           |
| `reducing.py`, `movement.py`    | reductions, joins and pads, where they meet fusion         |
| `filling.py`, `masks.py`        | new tensors of one value or of draws; counting a mask      |
| `relocation.py`, `segments.py`  | moving a storage: to resize it, or to share it by a file   |
| `outputs.py`, `access.py`       | `out=`, and the checks before any write                    |
| `fallback.py`                   | work that goes through the host, for want of a kernel      |
| `host.py`, `lapack.py`          | the adapter for NumPy, and for Python's own values         |
"""
