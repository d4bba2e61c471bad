"""Kernels as parts of a package: those that every build ships, and the frozen wheel."""
