"""What the kernels share: loads and stores, the offsets of elements, and the launch of a nest."""
