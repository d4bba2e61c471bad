"""Run PyTorch's own samples of modules (`module_db`) on both libraries, and compare them."""

import inspect
import warnings

import torch
from torch.nn.utils.rnn import PackedSequence
from torch.testing._internal.common_modules import module_db

import numbatensor as nt

from . import op_db

MODULES = module_db
_BOOKKEEPING = set(vars(torch.nn.Module()))


def translated(value):
    """An argument as numbatensor's. A module keeps its state, as it does in a pickle."""
    if isinstance(value, torch.nn.Module):
        name = type(value).__name__
        twin = object.__new__(getattr(nt.nn, name, None) or getattr(nt.nn.modules.linear, name))
        nt.nn.Module.__init__(twin)
        for name, each in value._parameters.items():
            twin.register_parameter(name, translated(each))
        for name, each in [*vars(value).items(), *value._modules.items()]:
            if name not in _BOOKKEEPING:
                setattr(twin, name, translated(each))
        return twin
    if isinstance(value, torch.nn.Parameter):
        return nt.nn.Parameter(op_db.translated(value.detach()))
    if isinstance(value, PackedSequence):
        return nt.nn.utils.rnn.PackedSequence(*map(translated, value))
    if isinstance(value, dict):
        return {key: translated(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return (list if isinstance(value, list) else tuple)(map(translated, value))
    if inspect.isroutine(value) and getattr(torch.nn.functional, value.__name__, None) is value:
        return getattr(nt.nn.functional, value.__name__, value)
    return op_db.translated(value.detach() if torch.is_tensor(value) else value)


def _state(module):
    """Copies of the tensors that have a shape already."""
    is_lazy = (nt if isinstance(module, nt.nn.Module) else torch).nn.parameter.is_lazy
    return {key: None if is_lazy(x) else x.clone() for key, x in module.state_dict().items()}


def _observations(library, name, training, constructor, call):
    library.manual_seed(42)
    module = getattr(library.nn, name)(*constructor[0], **constructor[1]).train(training)
    yield "repr", repr(module)
    yield "keys", [(key, each["version"]) for key, each in module.state_dict()._metadata.items()]
    yield "keys", list(module.state_dict())
    yield "initial state", _state(module)
    if call is not None:
        yield "output", module(*call[0], **call[1])
        yield "later state", _state(module)
        yield "later repr", repr(module)
        yield "next draw", library.rand(1)


def observe(library, name, training, *arguments):
    """What a module shows as it is made and called, until any error."""
    seen = []
    with warnings.catch_warnings(), library.no_grad():
        warnings.simplefilter("ignore")
        try:
            seen.extend(_observations(library, name, training, *arguments))
        except Exception as error:
            seen.append(("error", error))
    return seen


def _as_torch(value):
    if isinstance(value, dict):
        return {key: _as_torch(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [_as_torch(each) for each in value]
    return torch.from_dlpack(value.detach()) if isinstance(value, nt.Tensor) else value


def _difference(what, ours, theirs, tolerance):
    if what == "error":
        return None if isinstance(ours, type(theirs)) else f"got {ours!r}, expected {theirs!r}"
    if what.endswith(("repr", "keys")):
        return None if ours == theirs else f"got {ours}, expected {theirs}"
    ours, theirs = _as_torch(ours), _as_torch(theirs)
    try:
        torch.testing.assert_close(ours, theirs, rtol=tolerance, atol=tolerance, equal_nan=True)
    except (AssertionError, TypeError) as error:
        return " ".join(str(error).split())
    for mine, other in zip(op_db.flattened(ours), op_db.flattened(theirs)):
        if other.is_contiguous() and not mine.is_contiguous():
            return f"it is not contiguous, but has the strides {mine.stride()}"
    return None


def disagreement(info, sample, training, tolerance=None):
    """None if the two modules print, start, compute and change alike, or raise alike."""
    name = info.module_cls.__name__
    given = [x and (x.args, x.kwargs) for x in (sample.constructor_input, sample.forward_input)]
    mine = translated(given)
    ours, theirs = observe(nt, name, training, *mine), observe(torch, name, training, *given)
    for (step, found), (what, expected) in zip(ours, theirs):
        if step != what:
            return f"got the {step} {found!r:.200}, expected the {what} {expected!r:.200}"
        if difference := _difference(what, found, expected, tolerance):
            return f"{what}: {difference}"
    return None


def samples(info, dtype, training):
    """The samples that PyTorch has for a module, and in float32 those that must raise."""
    torch.manual_seed(0)
    options = {"device": "cpu", "dtype": dtype, "requires_grad": False, "training": training}
    yield from info.module_inputs_func(info, **options)
    if info.module_error_inputs_func and dtype is torch.float32:
        for each in info.module_error_inputs_func(info, **options):
            yield each.module_error_input
