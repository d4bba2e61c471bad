"""The indexing family."""
