"""Sharing tensors with other libraries in the same process."""
