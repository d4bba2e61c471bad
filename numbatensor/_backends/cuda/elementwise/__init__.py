"""Elementwise ops, casts and fused chains: one pass, with the casts on the way."""
