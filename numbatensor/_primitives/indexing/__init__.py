"""Primitives that move elements to or from places which another tensor's values give.

| file         | primitives                                                            |
| ------------ | --------------------------------------------------------------------- |
| `gather.py`  | `Gather`, `IndexSelect`, `Index`, `Take`, `LinearIndex`               |
| `scatter.py` | `ScatterElements`, `ScatterSlices`, `CopyAndScatter`, `CheckIndices`  |
| `masks.py`   | `CountTrue`, `FindTrue`, `SelectTrue`, `UnravelTrue`, `ReplaceTrue`   |
"""
