"""Tensors in files: safetensors, and PyTorch's checkpoints of every age.

`loading` tells the format and picks its reader. A checkpoint's reader finds the pickle and the
storages; `unpickler` interprets the pickle, and builds only what `allowed`, `arrays` and `tensors`
list. Anything else is refused, or recorded as an `Inert`. Afterwards `rebuilding` makes real
objects of the records whose classes the program has `chosen`.

`source` gives the readers their storages, which `regions` fills and checks, `mapping` maps, or
`deferred` reads when `safe_open` is asked for them.
"""
