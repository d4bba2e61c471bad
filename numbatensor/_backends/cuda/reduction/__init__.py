"""Reductions and scans, in passes that leave partial states in memory."""
