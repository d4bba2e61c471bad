"""Storages: the memory under tensors, as objects that programs can hold."""
