"""Benchmark cases and their report, shared by `numbatensor bench` and `pytest benchmarks/`."""
