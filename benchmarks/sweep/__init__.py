"""Every op that computes something, beside PyTorch: `python -m benchmarks.sweep --help`."""
