"""The public ops, in PyTorch's categories. Each is declared once, as `declaration.py` describes,
and is a composition of views and primitives that serves both devices."""
