"""Random draws, with the bits that PyTorch gives on the CPU for the same seed.

A draw is one unit of work, since each word of the Mersenne Twister follows from those before it.
It takes the words a batch at a time into scratch memory, and turns each batch into numbers in a
loop that vectorises. The generator's state advances in place, under its lock.

| file                  | job                                     |
| --------------------- | --------------------------------------- |
| `plan.py`             | the record and the implementation       |
| `mersenne_twister.py` | the stream of 32-bit words              |
| `distributions.py`    | from those words to each distribution   |
"""
