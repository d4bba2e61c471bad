"""Benchmark cases and their report, shared by `numbatensor bench` and `pytest benchmarks/`."""

from . import computing, drawn, movement

CASES = [*movement.CASES, *drawn.transpositions(), *drawn.gathers(), *computing.CASES]
