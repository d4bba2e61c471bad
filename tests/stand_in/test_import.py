"""`install_as_torch`. It changes a process for good, so each test has its own."""

import textwrap

import pytest

import numbatensor as nt
from numbatensor._stand_in import catalog, finder

from ..support import run_python

START = """
import numbatensor, pytest
numbatensor.install_as_torch()
import torch
"""


def standing_in(code, **environment):
    return run_python(START + textwrap.dedent(code), **environment)


def test_torch_and_its_submodules_are_ours_and_nothing_of_ours_changes():
    standing_in("""
        import importlib.metadata, importlib.util, pickle
        import torch.nn.functional as F
        from torch.nn.modules.module import Module
        from torch.functional import einsum
        from torch.utils._pytree import tree_map
        from torch.nn.utils.rnn import pad_sequence
        from safetensors.torch import load, save
        numbatensor.install_as_torch()

        assert (torch.Tensor, einsum) == (numbatensor.Tensor, numbatensor.einsum)
        assert (F.pad, Module) == (numbatensor.nn.functional.pad, numbatensor.nn.Module)
        assert torch._C._nn.gelu is F.gelu and torch._VF.lstm is torch.lstm
        assert load is numbatensor.safetensors.load
        assert torch.__version__ == importlib.metadata.version("torch") == "2.13.0+numbatensor"
        assert "2.4" < torch.__version__ < (2, 14) and torch.__version__ >= "2.13.0"
        assert "torch" in importlib.metadata.packages_distributions()
        assert importlib.util.find_spec("torch").origin
        assert numbatensor.__version__ != torch.__version__
        assert not hasattr(numbatensor, "fx") and torch.nn.Conv2d is numbatensor.nn.Conv2d
        assert torch.nn.modules.conv._ConvNd in torch.nn.Conv2d.__mro__
        assert pickle.loads(pickle.dumps(torch.fx.Graph)) is torch.fx.Graph
        exec("from torch.nn import *; Conv2d, Module")
        exec("from torch import *; special.expit, linalg.norm, FloatStorage")
    """)


def test_it_wins_over_an_installed_torch_but_not_an_imported_one(tmp_path, monkeypatch):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/__init__.py").write_text("raise SystemExit('the other one')")
    (tmp_path / "torch/extra.py").touch()
    standing_in(f"""
        import sys
        sys.path.insert(0, {str(tmp_path)!r})
        with pytest.raises(ModuleNotFoundError):
            import torch.extra
    """)
    monkeypatch.setitem(finder.sys.modules, "torch", pytest)
    with pytest.raises(RuntimeError, match="PyTorch has already been imported"):
        nt.install_as_torch()


def test_a_placeholder_can_be_named_but_not_computed_with():
    standing_in("""
        import copy, typing
        from torch.nn.common_types import _size_2_t
        import torch.fx, torch.onnx, torch.distributed.rpc

        class Layer(torch.jit.ScriptModule):
            size: typing.Optional[_size_2_t] | torch.types.Device | torch.futures.Future[int] | None

        x = torch.ones(1)
        assert issubclass(Layer, torch.nn.Module)
        assert not isinstance(x, (Layer, torch.fx.Proxy)) and x.dtype not in (torch.qint8,)
        assert copy.deepcopy(torch.qint8) is torch.qint8
        assert issubclass(torch.jit.TracerWarning, Warning)
        torch.backends.cuda.matmul.allow_tf32 = True
        for name, use in {
            "jit.ScriptModule": "Layer()",
            "jit.trace": "torch.jit.trace(abs, x)",
            "special.airy_ai": "torch.special.airy_ai(x)",
            "Tensor.hash_tensor": "x.hash_tensor()",
            "ops.aten.add.Tensor": "torch.ops.aten.add.Tensor(x, x)",
            "backends.quantized.engine": "1 if torch.backends.quantized.engine else 0",
            "has_lapack": "torch.has_lapack == 1",
            "autocast": "with torch.autocast('cpu'): pass",
            "qint8": "x.to(torch.qint8)",
        }.items():
            with pytest.raises((NotImplementedError, TypeError), match=f"torch.{name}") as raised:
                exec(compile(f"\\n{use}", "mine.py", "exec"))
            assert "mine.py, line 2" in str(raised.value) or name == "qint8"
    """)


def test_what_pytorch_lacks_stays_missing():
    standing_in("""
        for owner in torch, torch.nn, torch._C, torch.nn.Conv2d, torch.ones(1), torch.qint8:
            assert not hasattr(owner, "npu")
        with pytest.raises(ImportError):
            from torch import npu
        with pytest.raises(AttributeError, match="Did you mean 'zeros'"):
            torch.zeors
        with pytest.raises(OSError, match="Could not load"):
            torch.ops.load_library("any.so")
        assert not hasattr(torch.ops.torchvision, "deform_conv2d")
    """)


def test_every_name_of_the_catalog_resolves():
    standing_in("""
        import importlib
        from numbatensor._stand_in import catalog
        for path in filter(lambda line: ":" not in line, catalog._LINES):
            module = importlib.import_module(path)
            for name in catalog.entries(path):
                getattr(module, name)
    """)


def test_every_name_that_is_supplied_is_one_of_pytorchs():
    def exists(path):
        module, _, name = path.rpartition(".")
        return name in catalog.entries(module) or path == "torch.ops"  # which is no module here

    assert [path for path in finder._GIVEN if not exists(path)] == []


def test_decorators_and_helpers_do_what_they_do_in_plain_python():
    standing_in("""
        from typing import Dict, List, Optional, Tuple
        from torch.nn.modules.utils import _pair

        @torch.library.custom_op("mine::twice", mutates_args=())
        @torch.fx.wrap
        @torch.amp.custom_fwd(device_type="cuda")
        @torch.autocast("cuda")
        def twice(x): return 2 * x
        twice.register_fake(len)

        class Thrice(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                ctx.save_for_backward(x)
                return 3 * x

        assert (twice(1), torch.ops.mine.twice(2), Thrice.apply(1), _pair(3)) == (2, 4, 3, (3, 3))
        assert torch.jit.isinstance({"a": [(1, None)]}, Dict[str, List[Tuple[int, Optional[str]]]])
        assert torch._C._len_torch_dispatch_stack() == 0
        assert not torch.jit.isinstance([1.0], List[int])
        with pytest.raises(RuntimeError, match="why"):
            torch._check(False, lambda: "why")
        boxes = torch.tensor([[0.0, 0, 2, 2], [0, 0, 2, 2.1], [5, 5, 6, 6]])
        assert torch.ops.torchvision.nms(boxes, torch.arange(3.0), 0.5).tolist() == [2, 1]
    """)


def test_imports_leave_the_collector_as_the_program_set_it():
    code = """
        import gc, weakref, numbatensor
        numbatensor.install_as_torch()
        class Node: pass
        node = Node()
        node.itself, ref, before = node, weakref.ref(node), gc.get_threshold()
        del node
        import torch.nn, fractions, wave
        gc.collect()
        print(ref(), gc.isenabled(), gc.get_threshold() == before)
        kept = [Node()]
        gc.freeze()
        import torch.utils.data, shelve, sched
        print(any(each is kept for each in gc.get_objects()))
    """
    assert run_python(code).split() == ["None", "True", "True", "False"]
