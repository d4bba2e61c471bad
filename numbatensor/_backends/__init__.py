"""The devices. None imports another.

`interface.py` is what each provides, `registry.py` keeps its implementations of the primitives, and
`common` has the parts of their plans that they share.
"""
