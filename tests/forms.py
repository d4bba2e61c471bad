"""Check an op in every public form that its declaration gives it."""

import functools
import inspect
import operator
import re

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt
from numbatensor._ops import load_all
from numbatensor._ops.declaration import DECLARATIONS


def _path(target, variants, forms):
    name = forms.get("name") or getattr(target, "name", None) or target.__name__
    owner = forms.get("namespace") if "function" in variants else "Tensor"
    name = name.removesuffix("_") if forms.get("copying") else name
    return f"{owner}.{name}" if owner else name


load_all()
DECLARED = {_path(*each): each for each in DECLARATIONS}
"""By paths such as `add`, `fft.rfft` and, for what is no function, `Tensor.view`."""


def member(path):
    return functools.reduce(getattr, path.split("."), nt)


def spellings(path, in_place=False):
    """The paths of an op's function, method and aliases, or those of its in-place form."""
    _, variants, forms = DECLARED[path]
    owner, dot, name = path.rpartition(".")
    names = [name, *forms.get("aliases", "").split()]
    if in_place:
        names = [f"{each}_" for each in names if "inplace" in forms or forms.get("copying")]
        variants = f"method {forms.get('inplace')}"
    functions = [owner + dot + each for each in names if "function" in variants and "." not in each]
    methods = [f"Tensor.{each.removeprefix('Tensor.')}" for each in names if "method" in variants]
    return functions + methods


def is_required(parameter):
    """A required `dim`, and what follows it, default to a None that their annotations lack."""
    is_placeholder = parameter.default is None and not re.search(
        "None|Dims|Any", parameter.annotation
    )
    return is_placeholder or parameter.default is parameter.empty


def assert_gives(found, expected, form=""):
    """A NumPy value fixes the dtype too, and a list or a number only the shape and the values."""
    if not isinstance(found, nt.Tensor):
        if isinstance(found, tuple) and found and isinstance(found[0], nt.Tensor):
            for pair in zip(found, expected, strict=True):
                assert_gives(*pair, form)
        else:
            assert found == expected, form
        return
    array = found.cpu().numpy()
    assert array.shape == np.shape(expected), form
    assert array.dtype == getattr(expected, "dtype", array.dtype), form
    if array.dtype.kind in "fc":
        assert_allclose(array, expected, rtol=1e-5, atol=1e-6, err_msg=form)
    else:
        assert_array_equal(array, expected, err_msg=form)


def _as_argument(value):
    if isinstance(value, np.ndarray):
        return nt.from_numpy(value.copy())
    return list(map(_as_argument, value)) if isinstance(value, list) else value


def _dtypes(value):
    if isinstance(value, list | tuple):
        return set().union(*map(_dtypes, value))
    return {value.dtype} if nt.is_tensor(value) else set()


def check_op(path, *args, gives, **keywords):
    """Call an op's function, method, aliases, in-place form and operators, also with `out=`.
    Each must give this result. Arrays become CPU tensors, and random ops get the seed 0.

    Tensors that share a dtype are given in strict mode, and the op is also tried with float8 and
    on the meta device.
    """
    args = list(map(_as_argument, args))
    keywords = {name: _as_argument(value) for name, value in keywords.items()}
    forms = DECLARED[path].forms
    is_unmixed = len(_dtypes([*args, *keywords.values()])) < 2

    def check(form, function, *args, **keywords):
        nt.manual_seed(0)
        with nt.strict_dtypes(is_unmixed):
            found = function(*args, **keywords)
        assert_gives(found, gives, form)
        return found

    for each in spellings(path):
        function, signature = member(each), inspect.signature(member(each))
        result = check(each, function, *args, **keywords)
        if "out" in signature.parameters:
            for make in (lambda part: part.new_empty(0), nt.ones_like):
                out = make(result) if nt.is_tensor(result) else tuple(map(make, result))
                found = check(f"{each}(out=)", function, *args, **keywords, out=out)
                assert found is out if nt.is_tensor(out) else all(map(operator.is_, found, out))

    _check_float8(member(spellings(path)[0]), args, keywords)
    _check_meta(member(spellings(path)[0]), args, keywords, result)

    updates = {each: member(each) for each in spellings(path, in_place=True)}
    if (name := forms.get("operator")) and not keywords:
        check(f"__{name}__", getattr(operator, f"__{name}__"), *args)
        if hasattr(nt.Tensor, f"__r{name}__") and nt.is_tensor(args[1]):
            check(f"__r{name}__", member(f"Tensor.__r{name}__"), *reversed(args))
        if hasattr(nt.Tensor, f"__i{name}__"):
            updates[f"__i{name}__"] = getattr(operator, f"__i{name}__")

    for form, update in updates.items() if updates and _can_hold(args[0], result, forms) else ():
        target = args[0].clone()
        assert update(target, *args[1:], **keywords) is target, form
        assert_gives(target, np.asarray(gives).tolist(), form)


def _converted(value, source, to):
    if isinstance(value, dict):
        return {name: _converted(each, source, to) for name, each in value.items()}
    if isinstance(value, list):
        return [_converted(each, source, to) for each in value]
    if nt.is_tensor(value) and value.dtype in source:
        return value.to(to)
    return to if isinstance(value, nt.dtype) and value in source else value


def _check_float8(function, args, keywords):
    """With float8 for its floats, an op refuses it by name, or rounds the right result."""
    float8 = nt.float8_e5m2
    narrow = _converted([args, keywords], (nt.float32, nt.float64), float8)
    wide = _converted(narrow, (float8,), nt.float32)
    try:
        nt.manual_seed(0)
        found = function(*narrow[0], **narrow[1])
    except (RuntimeError, TypeError) as error:
        found = error
    if isinstance(found, Exception):
        assert "float8" in str(found).lower(), found
    elif nt.is_tensor(found) or (isinstance(found, tuple) and found and nt.is_tensor(found[0])):
        nt.manual_seed(0)
        expected = function(*wide[0], **wide[1])
        for mine, other in [(found, expected)] if nt.is_tensor(found) else zip(found, expected):
            assert_allclose(mine.tolist(), other.to(mine.dtype).tolist(), rtol=1e-5, atol=1e-6)


def _on_meta(value):
    if isinstance(value, list | tuple) and not isinstance(value, nt.Size):
        return type(value)(map(_on_meta, value))
    return value.to("meta") if nt.is_tensor(value) else value


def _check_meta(function, args, keywords, result):
    """On the meta device an op gives the same shapes and dtypes, or says that it needs values."""
    try:
        with nt.device("meta"):
            found = function(*_on_meta(args), **{k: _on_meta(v) for k, v in keywords.items()})
    except (RuntimeError, TypeError) as error:
        assert "meta" in str(error), error
        return
    pairs = zip(found, result) if isinstance(result, tuple) else [(found, result)]
    for mine, real in pairs:
        if nt.is_tensor(real):
            assert (mine.shape, mine.dtype) == (real.shape, real.dtype)


def _can_hold(target, result, forms):
    return (
        nt.is_tensor(target)
        and (forms.get("view") or target.shape == result.shape)
        and nt.can_cast(result.dtype, target.dtype)
    )
