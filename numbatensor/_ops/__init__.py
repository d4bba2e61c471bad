"""The public functions, written once for both devices. Each module lists its own in `__all__`."""
