"""Benchmark cases and their report, shared by `numbatensor bench` and `pytest benchmarks/`."""

from . import computing, movement

CASES = [*movement.CASES, *computing.CASES]
