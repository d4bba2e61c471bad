"""Elementwise ops, casts and fused chains.

An op is compiled once for each signature, as a loop over contiguous rows. A walk of `loops` brings
operands of any other layout or dtype into such rows, a block at a time.
"""
