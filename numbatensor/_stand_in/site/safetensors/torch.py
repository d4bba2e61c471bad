"""`safetensors.torch` where that package is not installed. A folder without `__init__.py`, as this
one is, gives way to the real package wherever that lies on the path."""

from numbatensor.safetensors import load, load_file, save, save_file

__all__ = ["load", "load_file", "save", "save_file"]
