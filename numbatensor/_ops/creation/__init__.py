"""New tensors: of a size, from data, or of a pattern."""
