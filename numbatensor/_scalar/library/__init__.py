"""The scalar functions of the op table: plain Python, which each backend compiles.

The narrow floats arrive as float32. A result is converted to the output's dtype, which also undoes
Numba's widening of small integers. A float constant is written `type(a)(0.5)`, or Numba would widen
a float32 too. Both sides of a condition are usually computed, so that the loop vectorises.
"""
