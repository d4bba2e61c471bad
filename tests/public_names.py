"""A pytest plugin that fails a run of the whole suite if no test has called some public name.

A call counts if it returns, and if it is not the package's own. So do `out=`, `axis=` and
`keepdims=`, for each function that takes them. A class counts once an instance has been made.
"""

import functools
import importlib
import inspect
import pkgutil
import sys

import pytest

import numbatensor as nt

from .support import layers

KEYWORDS = "out", "axis", "keepdims"
_NEEDING_A_GPU = """
    current_device current_stream default_stream get_device_capability get_device_name
    get_device_properties mem_get_info set_device synchronize
"""
EXEMPT = {
    **dict.fromkeys(("dtype", "layout", "memory_format"), "all its instances are constants"),
    **dict.fromkeys(("Tensor.__delitem__", "Tensor.backward", "optim"), "it always raises"),
    **dict.fromkeys(("autograd.backward", "autograd.grad"), "it always raises"),
    "autograd.Function": "only its subclasses are used, and none is made",
    "linalg.LinAlgError": "only the package makes one",
    "install_as_torch": "tests/stand_in calls it, in other processes",
    "Tensor.cuda": "tests/cuda",
    "Tensor.__cuda_array_interface__": "tests/cuda",
    **{f"cuda.{name}": "tests/cuda" for name in nt.cuda.__all__ if name[0].isupper()},
    **{f"cuda.{name}": "tests/driver" for name in _NEEDING_A_GPU.split()},
    "dask": "tests/neighbours",
    **{f"utils.data{each}.IterableDataset": "it is abstract" for each in ("", ".dataset")},
}
"""Each with the reason, or with the suite that has the GPU or the extra that it needs."""
_NARROWING = [
    *("keyword", "deselect", "ignore", "ignore_glob", "lf", "stepwise", "half"),
    *("collectonly", "setuponly", "showfixtures", "show_fixtures_per_test"),
]


def _members(module, prefix=""):
    for name in module.__all__:
        if callable(getattr(module, name)):
            yield prefix + name, module, name
    for _, name, _ in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if not name.startswith("_") and prefix + name not in EXEMPT:
            submodule = importlib.import_module(f"{module.__name__}.{name}")
            yield from _members(submodule, f"{prefix}{name}.")


def public_members():
    """The path, owner and name of each function and class, and of each member of Tensor."""
    yield from _members(nt)
    for name, member in vars(nt.Tensor).items():
        is_public = not name.startswith("_") or name.endswith("__")
        if is_public and (inspect.isfunction(member) or isinstance(member, property)):
            yield f"Tensor.{name}", nt.Tensor, name


def _is_in_its_package_too(owner, name):
    """Such a function need only be called by its shorter path."""
    package = sys.modules.get(owner.__name__.rpartition(".")[0])
    is_listed = name in getattr(package, "__all__", ())
    return is_listed and getattr(package, name) is getattr(owner, name)


def required():
    for path, owner, name in public_members():
        if path not in EXEMPT and not _is_in_its_package_too(owner, name):
            yield path
            member = vars(owner)[name]
            if owner is not nt.Tensor and inspect.isfunction(member):
                taken = inspect.signature(member).parameters
                yield from (f"{path}({each}=)" for each in KEYWORDS if each in taken)


def _spy(function, path, called, made=None):
    @functools.wraps(function)
    def spy(*args, **keywords):
        result = function(*args, **keywords)
        if made:
            counts = args[0] is made or type(args[0]) is made
        else:
            counts = not sys._getframe(1).f_globals.get("__name__", "").startswith("numbatensor")
        if counts:
            called.update([path], [f"{path}({each}=)" for each in keywords if each in KEYWORDS])
        return result

    return spy


def watch(patch, called):
    """Have each public name add its path to a set when it is called, until `patch` is undone."""
    for path, owner, name in list(public_members()):
        member = vars(owner)[name]
        if path in EXEMPT:
            continue
        if isinstance(member, property):
            patch.setattr(owner, name, member.getter(_spy(member.fget, path, called)))
        elif isinstance(member, type):
            ways = (type(member), "__call__"), (member, "__init__"), (member, "__new__")
            written = (way for way in ways if inspect.isfunction(getattr(*way)))
            owner, name = next(written, (member, "__init__"))
            patch.setattr(owner, name, _spy(getattr(owner, name), path, called, member))
        else:
            patch.setattr(owner, name, _spy(member, path, called))


_called = set()


@pytest.fixture(scope="module", autouse=True)
def _watching(request):
    with pytest.MonkeyPatch.context() as patch:
        # The other tests may inspect the real functions.
        if any(folder in request.path.parents for folder in layers()):
            watch(patch, _called)
        yield


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    _called.update(getattr(node, "workeroutput", {}).get("called", ()))


def pytest_sessionfinish(session, exitstatus):
    config = session.config
    if hasattr(config, "workeroutput"):  # one of xdist's workers
        config.workeroutput["called"] = sorted(_called)
        return
    narrowed = any(config.getoption(name, None) for name in _NARROWING)
    narrowed |= config.getoption("markexpr") not in ("", "not slow")
    if exitstatus or narrowed or config.args_source is not config.ArgsSource.TESTPATHS:
        return
    wanted, write = set(required()), config.get_terminal_writer().line
    if missing := sorted(wanted - _called):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
        write(f"\nFAILED: no test calls {', '.join(missing)}", red=True)
    else:
        write(f"\nThe tests called all {len(wanted)} public names and forms.")
