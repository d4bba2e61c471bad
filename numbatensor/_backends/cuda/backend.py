"""A CUDA device's answers to `_plan/backend.py`."""

import ctypes
import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from ..._core.arguments import Ints
from ..._core.devices import device
from ..._core.dtypes import dtype
from ..._jit.kernel import Kernel
from ..._planner.nest import Loops, Nest, Pattern
from ..._scalar.op import Op, TypedOp
from ..._scalar.reductions import Form, TypedReduction
from ..cpu.abi import STATE_BYTES
from ..interface import Backend, Launch, Storage
from . import launches
from .launches import FLAT, NARROW, PER_THREAD, WIDE
from .runtime import loader, toolkit
from .runtime.driver import Driver, SimulatedDriver
from .runtime.memory import SMALLEST, Allocator

_KEPT_CONSTANTS = 256


class CudaBackend:
    inline_bytes = -1
    fuse_from = 1 << 10

    def __init__(self, driver: Driver) -> None:
        self.device = device("cuda", driver.index)
        self.driver = driver
        self.allocator = Allocator(driver)
        # A scalar is an operand in device memory like any other, and needs no kernel of its own.
        self.constant = lru_cache(_KEPT_CONSTANTS)(self._sent)

    def allocate(self, nbytes: int) -> Storage:
        return self.allocator.allocate(nbytes)

    def held_by_tensors(self) -> int:
        return self.allocator.in_use() - self.constant.cache_info().currsize * SMALLEST

    def _sent(self, data: bytes) -> Storage:
        storage = self.allocate(len(data))
        self.driver.send(storage.address, data)
        return storage

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        if isinstance(source, CudaBackend):
            self.driver.copy_from(source.driver, dst, src, nbytes)
        else:
            self.driver.upload(dst, src, nbytes)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        self.driver.download(dst, src, nbytes)

    def read(self, address: int, nbytes: int) -> Any:
        buffer = (ctypes.c_char * nbytes)()
        self.driver.download(ctypes.addressof(buffer), address, nbytes)
        return buffer

    def write(self, address: int, element: bytes) -> None:
        self.driver.send(address, element)

    def _run(self, kernel: Kernel, threads: int, *args: Any) -> None:
        blocks = -(-threads // self.driver.threads)
        self.driver.launch(loader.launchable(kernel, self.driver), blocks, *args)

    def _addresses(self, operands: Sequence[int | bytes]) -> tuple[list[int], list[Storage]]:
        """Each operand's address, and the constants to hold on to until the launch is made."""
        held = {each: self.constant(each) for each in operands if isinstance(each, bytes)}
        addresses = [held[each].address if isinstance(each, bytes) else each for each in operands]
        return addresses, list(held.values())

    def prepare_flat(self, typed: TypedOp, strides: Ints) -> Launch:
        if typed.is_plain_copy and strides == (1, 1):
            return lambda count, dst, src, *_: self._copy(
                dst, src, count * typed.stored[0].itemsize
            )
        kernel = launches.map_kernel(typed, FLAT)
        steps = [stride * of.itemsize for stride, of in zip(strides, typed.stored)]

        def launch(count: int, *operands: int | bytes) -> int:
            addresses, _held = self._addresses(operands)
            self._run(
                kernel, -(-count // PER_THREAD), count, (count,), tuple(zip(addresses, steps))
            )
            return addresses[0]

        return launch

    def _copy(self, dst: int, src: int, nbytes: int) -> int:
        word = launches.widest_word(dst - src)
        kernel = Kernel("contiguous_copy", "contiguous_copy", (word,))
        self._run(kernel, -(-nbytes // word), dst, src, nbytes)
        return dst

    def prepare(self, typed: TypedOp, nest: Nest) -> Launch:
        plan = Loops.of(nest)
        if plan.pattern is Pattern.FLAT:
            return self.prepare_flat(typed, tuple(strides[0] for strides in plan.strides))
        if launches.is_transposition(typed, plan):
            return self._transposition(plan, typed.stored[0].itemsize)
        sweep = launches.sweep(plan.shape, plan.strides, [of.itemsize for of in typed.stored])
        return self._sweeping(launches.map_kernel(typed, sweep.indexing), sweep)

    def _sweeping(self, kernel: Kernel, sweep: launches.Sweep, *settings: int) -> Launch:
        count = math.prod(sweep.shape)

        def launch(_: int, *operands: int | bytes) -> int:
            addresses, _held = self._addresses(operands)
            for each in sweep.launches(addresses):
                self._run(kernel, -(-count // PER_THREAD), count, sweep.shape, each, *settings)
            return addresses[0]

        return launch

    def _transposition(self, plan: Loops, width: int) -> Launch:
        side, (columns, rows, *batch) = launches.tile_side(width), plan.shape
        shape = (-(-columns // side), -(-rows // side), *batch)
        strides = [(each[0] * side, each[1] * side, *each[2:]) for each in plan.strides]
        sweep = launches.sweep(shape, strides, (width, width))
        tiles, threads = math.prod(sweep.shape), self.driver.threads
        kernel = Kernel("transpose", "transpose", (width, threads, sweep.indexing))
        matrix = columns, rows, plan.strides[0][1] * width, plan.strides[1][0] * width

        def launch(_: int, dst: int, src: int, *unused: int) -> int:
            for each in sweep.launches((dst, src)):
                self._run(kernel, tiles * threads, tiles, sweep.shape, each, matrix)
            return dst

        return launch

    def prepare_gather(self, width: int, index_width: int, nest: Nest) -> Launch:
        plan = Loops.of(nest)
        sweep = launches.sweep(plan.shape, plan.strides, (width, width, index_width))
        kernel = Kernel("strided_gather", "indexed_gather", (width, index_width, sweep.indexing))
        count = math.prod(sweep.shape)

        def launch(_: int, dst: int, src: int, index: int, bounds: bytes) -> int:
            size, step = struct.unpack("2q", bounds)
            if not size:
                return 0
            failed = self._sent(b"\0")
            limits = (failed.address, size, step) + (0,) * (launches.RANK - 2)
            for each in sweep.launches((dst, src, index)):
                self._run(kernel, -(-count // PER_THREAD), count, sweep.shape, (*each, limits))
            # This waits for the kernel, as it must to raise the error in the call that caused it.
            return 0 if self.read(failed.address, 1).raw != b"\0" else dst

        return launch

    def prepare_cat(
        self, width: int, rows: int, pieces: Sequence[int], steps: Sequence[int]
    ) -> Launch:
        starts = list(accumulate(pieces, initial=0))
        filled = [k for k, piece in enumerate(pieces) if piece]
        aligned_to = launches.widest_word(*pieces, *(steps if rows > 1 else ()))

        def launch(_: int, dst: int, *inputs: int) -> int:
            word = launches.widest_word(aligned_to, dst, *[inputs[k] for k in filled])
            entries = [value for k in filled for value in (starts[k] // word, inputs[k], steps[k])]
            table = self._sent(struct.pack(f"{len(entries)}q", *entries))
            row = starts[-1] // word
            count = rows * row
            kernel = Kernel("cat", "cat", (word, NARROW if count < launches.NARROW_BELOW else WIDE))
            self._run(kernel, -(-count // PER_THREAD), dst, count, row, table.address, len(filled))
            return dst

        return launch

    def _tally(self, mask: int, count: int) -> tuple[int, list[int]]:
        """Cut a mask into stretches: their length, and the true elements before each and in all."""
        length = max(count >> 14, 256)
        stretches = -(-count // length)
        counts = self.allocate(8 * stretches)
        self._run(Kernel("masks", "count_true"), stretches, counts.address, mask, count, length)
        found = struct.unpack(f"{stretches}q", self.read(counts.address, 8 * stretches))
        return length, list(accumulate(found, initial=0))

    def count_true(self, mask: int, count: int) -> int:
        return self._tally(mask, count)[1][-1]

    def select_true(
        self, mask: int, count: int, source: int, width: int
    ) -> tuple[Storage, int, int]:
        length, before = self._tally(mask, count)
        starts = self._sent(struct.pack(f"{len(before)}q", *before))
        found = self.allocate((width or 8) * before[-1])
        arguments = found.address, starts.address, mask, count, length, source
        self._run(Kernel("masks", "select_true", (width,)), len(before) - 1, *arguments)
        return found, found.address, before[-1]

    def prepare_reduction(self, typed: TypedReduction, nest: Nest) -> Launch | None:
        plan = Loops.of(nest)
        if typed.reduction.form is Form.NORMALISE:
            return None
        if plan.depth > launches.RANK:
            raise NotImplementedError(
                f"{typed.reduction}(): on CUDA, at most {launches.RANK} dimensions with gaps between "
                "them can be reduced at once; call .contiguous() first"
            )
        still = [(0,) * len(plan.shape)]  # a sum's settings
        sweep = launches.sweep(plan.shape, [*plan.strides, *still], typed.widths)
        kernel, length = (
            launches.reduction_kernel(typed, sweep.indexing),
            math.prod(plan.shape[: plan.depth]),
        )
        lines, neighbours = (
            math.prod(sweep.shape) // length,
            int(plan.speeds[0] == min(plan.speeds)),
        )
        shares = [1] if typed.reduction.form is Form.SCAN else launches.shares(lines, length)

        def launch(_: int, *operands: int | bytes) -> int:
            addresses, _held = self._addresses(operands)
            states = [self.allocate(lines * parts * STATE_BYTES) for parts in shares[:-1]]
            chain = [0, *[each.address for each in states], 0]
            for each in sweep.launches(addresses):
                for items, parts, source, target in zip(
                    [length, *shares], shares, chain, chain[1:]
                ):
                    this = lines, length, items, parts, neighbours, source, target
                    self._run(kernel, lines * parts, sweep.shape, each, this)
            return addresses[0]

        return launch

    def prepare_scatter(self, op: Op, of: dtype, nest: Nest, size: int, step: int) -> Launch:
        plan = Loops.of(nest)
        sweep = launches.sweep(plan.shape, plan.strides, (of.itemsize, of.itemsize, 8))
        kernel = launches.scatter_kernel(op, of, sweep.indexing)
        return self._sweeping(kernel, sweep, step * of.itemsize)

    def prepare_resample(self, of: dtype, nest: Nest, taps: int, step: int, shift: int) -> Launch:
        plan = Loops.of(nest)
        sweep = launches.sweep(plan.shape, plan.strides, (of.itemsize, of.itemsize, 8))
        kernel = Kernel("resample", "resample", (of._name, sweep.indexing))
        return self._sweeping(kernel, sweep, taps, step * of.itemsize, shift)


created: dict[int, CudaBackend] = {}


def backend(index: int | None) -> CudaBackend:
    """The backend of a device, or of the current one."""
    toolkit.require()
    index = toolkit.current_device() if index is None else index
    if index not in created:
        if not 0 <= index < toolkit.device_count():
            raise RuntimeError(
                f"invalid device ordinal {index}: there are {toolkit.device_count()} GPUs"
            )
        if reason := toolkit.device_problem(index):
            raise toolkit.Unavailable(f"{reason}; choose another GPU with cuda.set_device")
        driver = (SimulatedDriver if toolkit.simulated() else Driver)(index)
        # Kinds are compared by identity, so of two threads the first wins.
        created.setdefault(index, CudaBackend(driver))
    return created[index]
