"""Primitives that move elements to places which depend only on shapes, whatever the dtype.

| file      | primitives                |
| --------- | ------------------------- |
| `copy.py` | `Copy`                    |
| `cat.py`  | `Cat`, `CatInto`          |
| `pad.py`  | `Pad`, `Roll`, `Triangle` |
"""
