"""On Dask's threads, and on a cluster of two processes."""

import dask.array as da
import ml_dtypes
import numpy as np
import pytest
from distributed import Client, LocalCluster

import numbatensor as nt

from ..files import EVERY_DTYPE, described, matrix
from ..support import ROOT, run_python
from ..test_docs import check_examples

DATA = np.arange(48, dtype=np.float32).reshape(6, 8)
CHUNKED = da.from_array(DATA, chunks=(3, 4))


def test_chunks_are_copied_neither_in_nor_out():
    chunks = CHUNKED.persist(scheduler="sync")
    result = nt.dask.map_blocks(lambda x: x[:], chunks).persist(scheduler="sync")
    addresses = [sorted(c.ctypes.data for c in each.dask.values()) for each in (chunks, result)]
    assert addresses[0] == addresses[1]


def test_a_chunk_cannot_be_changed_under_other_tasks():
    with pytest.raises(RuntimeError, match="read-only"):
        nt.dask.map_blocks(lambda x: x.add_(1), CHUNKED, dtype=nt.float32).compute()


def test_dask_arguments_pass_through():
    def combine(x, y, scale, block_id=None, shift=0):
        return (x + y)[0] * scale + block_id[0] + shift

    rows = CHUNKED.rechunk((6, 4))
    result = nt.dask.map_blocks(combine, rows, rows, 2, shift=1, drop_axis=0, dtype=nt.float32)
    assert result.name.startswith("combine-")
    assert result.compute().tolist() == (DATA[0] * 4 + 1 + np.arange(8) // 4).tolist()


def test_a_tensor_argument_needs_no_dtype():
    weights = nt.eye(4, dtype=nt.float64) * 2
    result = nt.dask.map_blocks(lambda x, w: x.double() @ w, CHUNKED, weights)
    assert result.dtype == np.float64
    assert np.array_equal(result.compute(), DATA * 2)


def test_different_functions_get_different_keys():
    first, second = (nt.dask.map_blocks(lambda x, n=n: x + n, CHUNKED) for n in (1, 2))
    assert (second - first).compute().min() == 1


def test_bfloat16_and_scalars():
    halves = nt.dask.map_blocks(nt.Tensor.bfloat16, CHUNKED)
    assert halves.dtype == ml_dtypes.bfloat16
    assert np.array_equal(nt.dask.map_blocks(nt.Tensor.float, halves).compute(), DATA)
    assert nt.dask.map_blocks(nt.neg, CHUNKED.max()).compute() == -47


def test_mistakes():
    with pytest.raises(TypeError, match="expected a Dask array"):
        nt.dask.map_blocks(nt.neg, DATA)
    with pytest.raises(TypeError, match="must return a Tensor"):
        nt.dask.map_blocks(nt.Tensor.tolist, CHUNKED, dtype="f4").compute()
    with pytest.raises(TypeError, match="no mask"):
        nt.dask.map_blocks(nt.neg, da.ma.masked_less(CHUNKED, 3), dtype="f4").compute()


def test_without_dask_the_error_names_the_extra():
    code = """
        import sys, numbatensor
        sys.modules["dask"] = None
        try:
            numbatensor.dask
        except ImportError as error:
            print(error)
    """
    assert "dask[array,distributed]" in run_python(code)


def test_the_manual():
    check_examples(ROOT / "docs/dask.md")


class TestOnACluster:
    @pytest.fixture(scope="class")
    @classmethod
    def client(cls, tmp_path_factory):
        options = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
        local = {"host": "127.0.0.1", "dashboard_address": None}
        scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NUMBATENSOR_CACHE_DIR", str(tmp_path_factory.mktemp("kernels")))
            cluster = LocalCluster(**options, **local, scheduler_kwargs=scheduler)
        with cluster, Client(cluster) as client:
            yield client

    def test_the_plugin_warms_every_worker(self, client):
        def warm():
            return list(client.run(lambda: nt.warmup("neg", "int8", check=True).ok).values())

        assert warm() == [False, False]
        client.register_plugin(nt.dask.WarmupPlugin("neg", nt.int8))
        assert warm() == [True, True]

    def test_map_blocks(self, client):
        result = nt.dask.map_blocks(lambda x: (x * 2).t().t(), CHUNKED)
        assert np.array_equal(client.compute(result).result(), DATA * 2)

    def test_tensors_travel_between_workers(self, client):
        here, there = client.nthreads()
        tensors = [matrix(nt, name).t() for name in EVERY_DTYPE]
        sent = client.scatter(tensors, workers=[here])
        back = client.submit(lambda found: [each[1:] for each in found], sent, workers=[there])
        assert list(map(described, back.result())) == [described(each[1:]) for each in tensors]

        made = client.submit(nt.arange, 1 << 20, workers=[here])
        changed = client.submit(lambda x: x[-2:].neg_(), made, workers=[there])
        assert changed.result().tolist() == [2 - (1 << 20), 1 - (1 << 20)]

    def test_dask_knows_the_size_of_a_tensor(self, client):
        made = client.submit(nt.zeros, 1000)
        made.result()
        assert 4000 <= client.nbytes([made.key], summary=False)[made.key] < 4200
