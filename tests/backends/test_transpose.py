"""Each task of the CPU's transposition, on every kind of edge, between guard pages."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cpu.movement.transpose import plan

from ..support import WIDTHS, forget_shapes, guarded
from .test_kernels import same


@pytest.fixture(params=["in the cache", "beyond it", "beyond it, in small tiles"])
def tasks(request, monkeypatch):
    """The names of the tasks that the test's copies have used."""
    monkeypatch.setattr(plan, "_MIN_BYTES", 0)
    if request.param != "in the cache":
        monkeypatch.setattr(plan, "stream_above", lambda: 0)
    if request.param.endswith("tiles"):
        monkeypatch.setattr(plan, "_STAGED_ROW_BYTES", 800)
        monkeypatch.setattr(plan, "_STAGED_COLUMN_BYTES", 300)
    used, launch_of = set(), plan.launch_of

    def noting(task, *args, **kwargs):
        used.add(task.function)
        return launch_of(task, *args, **kwargs)

    monkeypatch.setattr(plan, "launch_of", noting)
    forget_shapes()
    yield used
    forget_shapes()
    assert ("transpose_direct" if request.param == "in the cache" else "transpose_staged") in used


def check(rng, source):
    """Copy into rows of any pitch and alignment, whose gaps must stay as they are."""
    line = -(-64 // source.itemsize)
    length = source.shape[-1]
    before, after = rng.choice([(0, 0), (0, 0), (0, -length % line), (3, -(length + 3) % line)])
    shape = *source.shape[:-1], before + length + after
    whole = guarded(rng, shape, source.dtype, unaligned=rng.random() < 0.2)
    expected = whole.copy()
    expected[..., before : before + length] = source
    nt.from_numpy(whole)[..., before : before + length] = nt.from_numpy(source)
    same(whole, expected, whole, source)


@pytest.mark.parametrize("dtype", [pytest.param(np.uint8, marks=pytest.mark.portable), *WIDTHS[1:]])
def test_matrices_with_every_kind_of_edge(tasks, rng, dtype):
    line = 64 // np.dtype(dtype).itemsize
    for _ in range(80):
        columns = rng.choice([0.5, 1, 2, 4, 8, 9, 12, 13, 30]) * line + rng.choice([0, 0, 1, 7, -1])
        rows = rng.choice([0.25, 1, 2, 5, 11]) * line + rng.choice([0, 0, 1, 7, -1])
        shape = rng.choice([1, 3]), max(int(columns), 8), max(int(rows), 8)
        check(rng, guarded(rng, shape, dtype)[:, :: rng.choice([1, 1, -1])].transpose(0, 2, 1))


@pytest.mark.parametrize("dtype", WIDTHS)
def test_groups_of_short_dimensions(tasks, rng, dtype):
    for _ in range(40):
        shape = rng.sample([rng.choice([2, 5]), 7, rng.choice([16, 48]), rng.choice([32, 272])], 4)
        check(rng, guarded(rng, shape, dtype).transpose(rng.sample(range(4), 4)))


def test_runs_of_every_length(tasks, rng):
    for run in (3, 5, 12, 48, 63, 64, 100, 128, 320, 1000, 1024, 1100, 16384):
        for _ in range(4):
            most = min(int((2e6 / run) ** 0.5), 150)
            shape = rng.randint(most // 4, most), rng.randint(2, most), run
            source = guarded(rng, shape, np.uint8).transpose(1, 0, 2)
            out = guarded(rng, source.shape, np.uint8, unaligned=True)
            nt.from_numpy(out).copy_(nt.from_numpy(source))
            same(out, source, out, source)
            same(nt.from_numpy(source).contiguous().numpy(), source, source)
    assert ("transpose_runs" in tasks) == ("transpose_direct" not in tasks)


@pytest.mark.parametrize("dtype", WIDTHS[:3])
@pytest.mark.parametrize("patch", [8, 14])
def test_patches_of_an_rgb_image_and_back(rng, dtype, patch):
    planes = guarded(rng, (3, 3, 16, patch, 17, patch), dtype)
    pixels = guarded(rng, (3, 16, 17, patch, patch, 3), dtype)
    for source in planes.transpose(0, 2, 4, 3, 5, 1), pixels.transpose(0, 5, 1, 3, 2, 4):
        out = guarded(rng, source.shape, dtype, unaligned=True)
        nt.from_numpy(out).copy_(nt.from_numpy(source))
        same(out, source, out, source)


@pytest.mark.parametrize("dtype", WIDTHS[:3])
def test_columns_that_share_cache_sets(tasks, rng, dtype):
    pitch = 4096 // np.dtype(dtype).itemsize
    for columns, rows in (130, pitch), (300, 700), (64, 70):
        check(rng, guarded(rng, (columns, pitch), dtype)[:, :rows].T)


def test_a_broadcast_column_is_repeated(tasks, rng):
    planes = np.broadcast_to(guarded(rng, (40, 1, 300), np.float32), (40, 5, 300))
    check(rng, planes.transpose(2, 0, 1))
    same(nt.from_numpy(planes).permute(2, 0, 1).contiguous().numpy(), planes.transpose(2, 0, 1))
