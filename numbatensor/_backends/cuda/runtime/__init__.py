"""The driver, device memory, and the loading of kernels."""
