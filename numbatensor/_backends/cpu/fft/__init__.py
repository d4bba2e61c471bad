"""Fourier transforms of lines that fit in the cache, by Cooley and Tukey's mixed-radix method.

Several lines are transformed at once, one in each lane of a vector. They are transposed into
*slots* in scratch memory: a slot is one complex number of each line, as a vector of real parts and
then one of imaginary parts. They arrive in digit-reversed order, pass in place through a list of
stages, and are transposed back. So every lane does the same, whatever the length, and no line's
error or NaN reaches another.

The kernel knows nothing of the kinds of transform. It follows tables, in which the plan says:
- An inverse is the forward transform, read backwards.
- A real line of even length is half as many complex numbers, whose spectrum is then untangled.
- A length with a large prime factor becomes a convolution of a better one, by Bluestein's method.

| file             | job                                                               |
| ---------------- | ----------------------------------------------------------------- |
| `plan.py`        | the implementation, and the kernel's records                      |
| `radix_plan.py`  | arithmetic: radices, their cost, twiddles and digit reversal      |
| `stages_plan.py` | the record of a stage, and the list that gathers them             |
| `tables_plan.py` | the stages and slots of each kind of transform                    |
| `transform.py`   | the kernel                                                        |
| `lines.py`       | from lines to slots, and back                                     |
| `stages.py`      | butterflies, and the others                                       |
"""
