"""The meta device, whose tensors have a type and a layout and no memory.

A primitive states its results' specs without a backend's help, so every implementation here is a
launch that does nothing. Whatever needs a value raises.
"""
