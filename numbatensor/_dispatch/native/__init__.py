"""The dispatcher's busiest functions, compiled. In Python they would be half of a small call.

They decide nothing: they ask Python's rules, and follow its plans. Each also has a definition in
Python, which `NUMBATENSOR_NATIVE_DISPATCH=0` puts in its place, for debugging and for the tests.

| file           | job                                                              |
| -------------- | ---------------------------------------------------------------- |
| `binding.py`   | the switch, and what the kernels are told of Python's objects    |
| `tensors.py`   | the kernels `empty` and `produce`, which make a tensor           |
| `runner.py`    | the kernel `run`, for any primitive                              |
| `replay.py`    | the kernel `replay`, which makes a new shape's plan from a trace |
| `sightings.py` | whether a key is new, and so not yet worth keeping a plan for    |
| `routes.py`    | the kernel `apply`, for elementwise ops                          |
"""
