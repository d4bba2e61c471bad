"""The Tensor, and its types."""
