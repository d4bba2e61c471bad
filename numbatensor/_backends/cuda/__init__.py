"""The CUDA backend. It is imported when a CUDA device is first asked for."""
