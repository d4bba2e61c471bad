"""A device as the shared tests see it: a way to put NumPy arrays there, and sizes that suit it."""

from numpy.lib.array_utils import byte_bounds

import numbatensor as nt
from numbatensor._dispatch.host import borrow


class Device:
    """The CPU, where a tensor is the array's own memory."""

    name = "cpu"
    large = 140_000
    """Enough elements for tiles and threads."""
    effort = 1.0
    unaligned = True
    """Whether it can use elements at any address."""

    def tensor(self, array):
        return nt.from_numpy(array)

    def write_back(self):
        """Make the arrays show what has been written to their tensors."""

    def rounds(self, usual):
        return range(max(round(usual * self.effort), 3))

    def numel(self, rng):
        """Tiny, small or large."""
        ranges = (1, 60), (60, max(self.large // 16, 90)), (self.large, 2 * self.large)
        return rng.randint(*rng.choice(ranges))


class Exported:
    """Host memory under the CUDA array interface, which is all the same to the simulator."""

    def __init__(self, array):
        self.array, self.__cuda_array_interface__ = array, array.__array_interface__


class Simulated(Device):
    """Tensors are the arrays' own memory here too, so guard pages watch the CUDA kernels."""

    name, unaligned = "cuda", False

    def __init__(self, large, effort):
        self.large, self.effort = large, effort

    def tensor(self, array):
        return nt.as_tensor(Exported(array))


class Gpu(Device):
    """Each array goes to the device with the gaps between its elements, and comes back likewise."""

    name, unaligned = "cuda", False

    def __init__(self):
        self.copies = []

    def tensor(self, array):
        if not array.size:
            return nt.from_numpy(array).cuda()
        low, high = byte_bounds(array)
        host = borrow(array, low, (high - low,), (1,), nt.ByteTensor()._type, True)
        raw = host.cuda()
        self.copies.append((host, raw))
        start = raw.data_ptr() + array.ctypes.data - low
        kind = raw._type.siblings[nt.from_numpy(array).dtype]
        return borrow(raw, start, array.shape, array.strides, kind, True)

    def write_back(self):
        for host, raw in self.copies:
            host.copy_(raw)
