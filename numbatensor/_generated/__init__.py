"""Every public form of every op. Edit the declarations in `_ops`, and run `tools/generate.py`."""
