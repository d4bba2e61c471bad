"""Types, views, cat and where, and then a large transposition beside NumPy."""

import time

import numpy as np

import numbatensor as torch


def show(title, value):
    print(f"{title}\n    " + str(value).replace("\n", "\n    "))


def best_milliseconds(function):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times) * 1e3


print("== Types")
counts = torch.LongTensor([[1, 2, 3], [4, 5, 6]])
show("counts = torch.LongTensor([[1, 2, 3], [4, 5, 6]]); counts.type()", counts.type())
show("counts.type(torch.FloatTensor)", counts.type(torch.FloatTensor))
show("(counts / 4).half()", (counts / 4).half())

print("\n== Views")
x = torch.arange(6).view(2, 3)
y = x.transpose(0, 1)
x[0, 0] = 233
show("x = torch.arange(6).view(2, 3); y = x.transpose(0, 1); x[0, 0] = 233; y", y)
show("y.stride(), y.data_ptr() == x.data_ptr()", (y.stride(), y.data_ptr() == x.data_ptr()))
try:
    y.view(6)
except RuntimeError as error:
    show("y.view(6)", f"RuntimeError: {error}")
show("y.reshape(6)", y.reshape(6))

print("\n== cat and where")
torch.manual_seed(0)
noise = torch.randn(2, 3)
show("torch.cat([noise, counts], 1)", torch.cat([noise, counts], 1))
show("torch.where(noise > 0, noise, 0)", torch.where(noise > 0, noise, 0))

print("\n== A 4000 x 4000 float32 transposition")
large = torch.rand(4000, 4000)
array = large.numpy()
assert np.array_equal(large.t().contiguous().numpy(), array.T)
ours = best_milliseconds(lambda: large.t().contiguous())
theirs = best_milliseconds(lambda: np.ascontiguousarray(array.T))
print(f"numbatensor {ours:7.1f} ms on {torch.get_num_threads()} threads")
print(f"NumPy       {theirs:7.1f} ms, {theirs / ours:.1f} times as long")
