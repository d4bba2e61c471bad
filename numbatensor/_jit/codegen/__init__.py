"""What the kernels of both devices are built from. Only the compiler imports it."""
