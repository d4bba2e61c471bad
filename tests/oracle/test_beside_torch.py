"""Both libraries in one process."""

import torch

import numbatensor as nt

from ..backends.test_processes import work


def test_thread_pools_do_not_disturb_each_other():
    threads, x = torch.get_num_threads(), torch.ones(1000, 1000)
    nt.set_num_threads(threads + 1)
    assert all(work(seed) and (x + x).sum() == 2e6 for seed in range(20))
    assert torch.get_num_threads() == threads
