"""Normalisations: each row is read, reduced and written while it is in the cache."""
