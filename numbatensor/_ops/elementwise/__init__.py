"""Pointwise ops and comparisons."""
