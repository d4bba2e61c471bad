"""Tensors in files: safetensors, and the zip checkpoints of PyTorch."""
