"""What packages do to the modules of `torch.nn`."""

from ..support import run_python


def test_layers_see_a_patched_init_and_a_submodule_hides_no_function():
    run_python("""
        import numbatensor; numbatensor.install_as_torch()
        import torch
        from torch.nn.utils.weight_norm import WeightNorm

        assert callable(torch.nn.utils.weight_norm)
        torch.nn.init.kaiming_uniform_ = lambda tensor, **options: tensor.fill_(7)
        assert torch.nn.Linear(1, 1).weight.item() == 7
    """)
