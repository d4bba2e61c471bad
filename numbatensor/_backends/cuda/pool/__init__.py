"""Pooling. A thread reduces one window, and large windows go one dimension at a time.

| file             | job                                          |
| ---------------- | -------------------------------------------- |
| `plan.py`        | the implementations of `Pool`                |
| `direct_pool.py` | the kernel                                   |
"""
