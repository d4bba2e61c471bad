"""Subscripts, gathers, scatters and masks."""
