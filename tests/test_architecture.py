"""Imports go one way, each layer keeps to its job, and the public surface is deliberate."""

import ast
import inspect
import re
import subprocess
import sys
from collections import Counter

import pytest

import numbatensor as nt

from .support import ROOT, run_python

PACKAGE = ROOT / "numbatensor"
FILES = [path.relative_to(PACKAGE).as_posix() for path in sorted(PACKAGE.rglob("*.py"))]
FILES = [name for name in FILES if not name.startswith("_stand_in/site/")]  # not our modules
# fmt: off
LAYERS = [
    "_version", "_missing", "_flags", "_core", "_scalar", "_jit", "_planner", "_primitives",
    "_backends", "_tensor", "_fusion", "_dispatch", "_ops", "_serialization",
    "_interop", "_generated", "_distributions", "autograd", "backends", "compiler", "cpu", "cuda",
    "_device_modules", "sparse", "distributed",
    "distributions", "fft", "jit", "linalg", "overrides", "random", "return_types", "safetensors",
    "serialization", "special", "testing", "hub", "utils", "nn", "func", "optim", "ao",
    "quantization", "_stand_in", "_routes", "_warmup", "_packaging", "dask", "_bench", "_cli",
    "__init__", "__main__",
]
MAY_IMPORT_NUMBA = (
    "_backends/cpu/", "_backends/cuda/", "_dispatch/native/",
    "_jit/codegen/", "_jit/compiler.py", "_planner/merging.py", "_interop/numba_arrays.py",
)
# fmt: on
# For some folders: what they may not import, although it lies no higher.
BARRED = {
    "_ops/": ("_backends", "_planner", "_jit", "_fusion"),
    "_backends/cpu/": ("_backends.cuda",),
    "_backends/cuda/": ("_backends.cpu",),
    "_backends/interface.py": ("_backends.cpu", "_backends.cuda"),
}
# For some folders: the words of another layer's job.
FOREIGN = {
    "_ops/": r"\b(recorders|produce|may_overlap)\b|\b(plan|launch)\(|\.implementations",
    "_primitives/": r"\b(recorders|allocate|_address)\b",
}
ABOUT_DEVICES = {
    "_ops/arguments.py",
    "_ops/creation/classic.py",
    "_ops/elementwise/complex_numbers.py",
    "_ops/indexing/advanced.py",
    "_ops/manipulation/views.py",
    "_ops/storage/classes.py",
    "_ops/tensor/inspection.py",
    "_ops/tensor/printing.py",
}
"""The ops that say or check where a tensor is, or that refuse a misaligned view."""
VARIADIC = {
    "_backends/cpu/chains/tiles.py",
    "_backends/cpu/loops/walk.py",
    "_backends/cpu/movement/cat.py",
}
"""The tasks that take any number of operands."""
SCALAR_CODEGEN = {
    "_backends/cpu/loops/elements.py",
    "_backends/cpu/loops/row_loop.py",
    "_backends/cpu/runtime/jobs.py",
}
"""The files that emit scalar loads and loops by hand."""


def imports(path):
    """The absolute names that a file imports when it runs."""
    package = path.relative_to(ROOT).parts[:-1]
    pending = [ast.parse(path.read_text())]
    for node in pending:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (
                ".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names
            )
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending.extend(ast.iter_child_nodes(node))


@pytest.mark.parametrize("name", FILES)
def test_imports_go_one_way(name):
    layer = LAYERS.index(name.split("/")[0].removesuffix(".py"))
    barred = sum([each for folder, each in BARRED.items() if name.startswith(folder)], ())
    for imported in imports(PACKAGE / name):
        top, _, rest = imported.partition(".")
        assert top != "torch"
        assert top != "numba" or name.startswith(MAY_IMPORT_NUMBA)
        if top == "numbatensor":
            assert LAYERS.index(rest.split(".")[0]) <= layer, imported
            assert not rest.startswith(barred), imported


@pytest.mark.parametrize(("folder", "words"), FOREIGN.items())
def test_only_the_dispatcher_launches_and_hands_over_to_fusion(folder, words):
    texts = {name: (PACKAGE / name).read_text() for name in FILES if name.startswith(folder)}
    assert texts
    assert {name: found[0] for name in texts if (found := re.search(words, texts[name]))} == {}


def files_with(pattern, *folders):
    """The files of some folders in which a regular expression is found."""
    chosen = [name for name in FILES if name.startswith(folders or "")]
    assert chosen
    return {name for name in chosen if re.search(pattern, (PACKAGE / name).read_text())}


def test_only_a_backend_imports_its_families():
    """So every kernel is reached through the runner, as an implementation of a primitive."""
    family = re.compile(r"numbatensor\._backends\.(cpu|cuda)\.(?!(runtime|backend)\b)\w+\.")
    outside = [name for name in FILES if not name.startswith(("_backends/", "_dispatch/native/"))]
    assert [x for name in outside for x in imports(PACKAGE / name) if family.match(x)] == []
    assert (
        files_with(r"\b(launcher|launch_of|program)\(", "_dispatch/", "_ops/", "_fusion/") == set()
    )


def test_the_vector_layer_and_the_runtime_import_no_family():
    shared = "_backends/cpu/runtime/", "_backends/cpu/simd/"
    family = re.compile(r"numbatensor\._backends\.cpu\.(?!(runtime|simd)\b)\w+\.")
    names = [name for name in FILES if name.startswith(shared)]
    assert [x for name in names for x in imports(PACKAGE / name) if family.match(x)] == []


def test_implementations_are_in_plans_which_load_no_compiler():
    plans = files_with(r"(?m)^@implements\(")
    assert [name for name in plans if not re.fullmatch(r"_backends/.+plan\.py", name)] == []
    modules = [name.removesuffix(".py").replace("/", ".") for name in plans]
    code = "".join(f"import numbatensor.{module}\n" for module in modules)
    assert run_python(f"{code}import sys; print('numba' in sys.modules)").strip() == "False"


def test_no_dispatcher_function_declines():
    """An implementation may, and the runner then takes the next or the decomposition."""
    declining = [
        node.name
        for name in FILES
        if name.startswith("_dispatch/")
        for node in ast.parse((PACKAGE / name).read_text()).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
        if re.search(r"(Tensor|Launch).* \| None$", ast.unparse(node.returns))
    ]
    assert declining == ["as_operand"]  # which asks a question about an argument


def test_no_op_chooses_its_algorithm_by_the_device():
    assert files_with(r"\bHOST\b|\.is_(cpu|cuda)\b", "_ops/") == ABOUT_DEVICES


def test_only_loops_are_launched_with_operands_in_order():
    """Their operands are the output and the inputs. Every other kernel has a record."""
    loops = {"_dispatch/copying.py", "_dispatch/elementwise.py", "_dispatch/filling.py"}
    assert files_with(r"\bproduce\(", "_dispatch/") - files_with("def _?produce") == loops
    assert all("/simd/" in name for name in files_with(r"\boperands\[\d", "_backends/cpu/"))
    assert files_with(r"\bOPERANDS_AT\b") - files_with("", "_backends/cpu/runtime/") == VARIADIC


def test_vector_code_is_written_in_one_way():
    emitting = files_with(r"llvmlite|@intrinsic\b", "_backends/cpu/")
    assert {name for name in emitting if "/simd/" not in name} == SCALAR_CODEGEN


def test_every_cache_of_endless_keys_is_a_bounded_one():
    assert files_with(r"\blru_cache\b") == {"_core/caches.py", "_backends/cuda/runtime/context.py"}


def test_a_kernel_that_a_planner_calls_never_gets_a_traced_value():
    callers = files_with(r"\.builtin\(", "_planner/", "_primitives/", "_backends/")
    wrapped = files_with(r"one_step\(.*\.builtin\(")
    assert callers - wrapped == {"_backends/cpu/runtime/launcher.py"}


def test_the_backends_stay_easy_to_survey():
    assert len((PACKAGE / "_backends/cpu/runtime/abi.py").read_text().splitlines()) < 150
    folders = Counter(name.rpartition("/")[0] for name in FILES if name.startswith("_backends/"))
    assert max(folders.values()) <= 16


def test_the_lower_half_reads_plainly():
    folders = "_backends/", "_dispatch/", "_primitives/", "_ops/linalg/", "_ops/nn/"
    assert files_with(r'"""(The same|Those|Of|So) ', *folders) == set()  # these do not stand alone
    assert files_with(r"-\(-\w.* // ", *folders) == set()  # that is `ceil_div`


def test_generated_code_is_current():
    check = [sys.executable, ROOT / "tools/generate.py", "--check"]
    outcome = subprocess.run(check, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr


def test_the_guides_examples_are_the_source():
    guide = (ROOT / "CONTRIBUTING.md").read_text()
    examples = re.findall(r"`(_\S+\.py)`:\n\n```python\n(.*?)```", guide, re.DOTALL)
    assert len(examples) == 5
    for name, code in examples:
        source = {ast.dump(each) for each in ast.parse((PACKAGE / name).read_text()).body}
        assert {ast.dump(each) for each in ast.parse(code).body} <= source, name


def test_public_names_are_listed_and_documented():
    public = {name for name in dir(nt) if not name.startswith("_")} - {*nt._UNLISTED}
    assert sorted(public) == sorted(nt.__all__)
    members = [(nt, name) for name in nt.__all__ if name != "newaxis"]
    members += [(nt.Tensor, name) for name in vars(nt.Tensor) if not name.startswith("_")]
    assert [name for owner, name in members if not inspect.getdoc(getattr(owner, name))] == []


def test_a_missing_name_says_that_it_is_not_implemented():
    owners = nt, nt.nn.functional, nt.ones(1), nt.Generator()
    for owner, name in zip(owners, ("lobpcg", "scaled_mm", "hash_tensor", "get_offset")):
        with pytest.raises(AttributeError, match=f"'{name}': numbatensor implements only part"):
            getattr(owner, name)
    assert "hash_tensor" not in dir(nt.ones(1))


def test_a_missing_name_suggests_the_nearest():
    for owner, typed, meant in (nt, "zeors", "zeros"), (nt.ones(1), "resize", "resize_"):
        with pytest.raises(AttributeError, match=f"Did you mean '{meant}'") as raised:
            getattr(owner, typed)
        assert "docs/" not in str(raised.value)
