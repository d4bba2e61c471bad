"""The dispatcher: from a primitive and its tensors to a launch.

It alone caches plans, allocates results, writes to `out=`, keeps inputs apart from the output, and
hands work over to fusion. `runner.py` has those steps, and each other file runs one primitive.
"""
