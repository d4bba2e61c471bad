"""Run PyTorch's own samples (`op_db`) on both libraries, and say where they disagree."""

import functools
import re
import warnings

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_map_only

import numbatensor as nt

DTYPES = ("bool", "uint8", "int64", "bfloat16", "float16", "float32", "complex64")
UNINITIALISED = re.compile("(new_)?empty(_like|_strided|_permuted)?")
METHODS = {"normal.in_place": "normal_", "__rdiv__": "__rtruediv__"}
TAKE_PLACES = re.compile("index_|scatter|gather|take|put|masked_|__getitem__|cov|repeat_interleave")
ONLY_METHODS = re.compile("bfloat16|bool|c?double|c?float|half|int|long|short")
IN_16_BITS = (
    ".*(conv_transpose.d|adaptive_avg_pool3d|interpolate|grid_sample|batch_norm|instance_norm"
    r"|\.nll_loss|\.soft_margin_loss|^addbmm|^gradient)"
)
"""PyTorch keeps their sums or coordinates in 16 bits, which is too coarse for any tolerance."""


def label(op):
    return ".".join(filter(None, (op.name, op.variant_test_name)))


def resolve(library, op):
    """The op as one library has it, or None."""
    method = METHODS.get(label(op), op.name)
    if method in ("T", "mT"):
        return lambda tensor: getattr(tensor, method)
    if method.startswith("nn.functional.embedding"):  # their samples have the weight first
        function = getattr(library.nn.functional, method.rpartition(".")[2])
        return lambda weight, input, **options: function(input, weight, **options)
    if method == op.name and not ONLY_METHODS.fullmatch(method):
        try:
            return functools.reduce(getattr, op.name.split("."), library)
        except AttributeError:
            pass
    return getattr(library.Tensor, method, None)


OPS = [
    op
    for op in op_db
    if callable(resolve(nt, op))
    # These samples are for wrappers.
    and label(op) not in ("linalg.pinv.singular", "svd_lowrank", "pca_lowrank")
]


def translated(value):
    """An argument as numbatensor's. A tensor gets its own copy of the whole storage."""
    if isinstance(value, torch.Tensor):
        value = value.resolve_conj().resolve_neg()
        raw = torch.empty(0, dtype=torch.uint8).set_(value.untyped_storage())
        storage = nt.empty(len(raw) // value.itemsize, dtype=translated(value.dtype))
        if len(raw):
            storage.view(nt.uint8).numpy()[:] = raw.numpy()
        return storage.as_strided(value.shape, value.stride(), value.storage_offset())
    if isinstance(value, torch.dtype | torch.memory_format | torch.layout):
        name = str(value).removeprefix("torch.")
        return getattr(nt, {"complex32": "complex64"}.get(name, name))
    if isinstance(value, torch.device):
        return str(value)
    if isinstance(value, torch.nn.PairwiseDistance):
        return nt.nn.PairwiseDistance(value.norm, value.eps, value.keepdim)
    if isinstance(value, dict):
        return {key: translated(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return (list if isinstance(value, list) else tuple)(map(translated, value))
    return value


def as_torch(value):
    if isinstance(value, nt.Tensor) and value.is_sparse:
        parts = as_torch((value._indices(), value._values()))
        options = {"is_coalesced": value.is_coalesced(), "check_invariants": True}
        return torch.sparse_coo_tensor(*parts, tuple(value.shape), **options)
    if isinstance(value, nt.Tensor):
        return torch.from_dlpack(value)
    return tuple(map(as_torch, value)) if isinstance(value, tuple | list) else value


def is_unmixed(op, args, kwargs):
    """Whether strict mode must let a call through. Masks, indices and counts have no say."""
    found = {str(each.dtype) for each in flattened([args, list(kwargs.values())])}
    return len(found - {"torch.int64", "torch.bool"} if TAKE_PLACES.match(op.name) else found) < 2


def outcome(library, op, args, kwargs):
    library.manual_seed(42)
    with warnings.catch_warnings(), nt.strict_dtypes(is_unmixed(op, args, kwargs)):
        warnings.simplefilter("ignore")
        try:
            return resolve(library, op)(*args, **kwargs)
        except Exception as error:
            return error


def outcomes(op, sample):
    """Ours and PyTorch's."""
    args, kwargs = (sample.input, *sample.args), sample.kwargs
    return outcome(nt, op, translated(args), translated(kwargs)), outcome(torch, op, args, kwargs)


def flattened(value):
    """The tensors among some arguments or results."""
    if isinstance(value, tuple | list):
        return [tensor for each in value for tensor in flattened(each)]
    return [value] if isinstance(value, torch.Tensor | nt.Tensor) else []


def picked(tensor, dim, indices):
    return tensor.gather(dim, indices if indices.ndim == tensor.ndim else indices.unsqueeze(dim))


def determined(op, parts):
    """A decomposition without what is arbitrary: each vector's phase, and the null spaces."""
    if len(parts) == 2:
        return parts[0], parts[1].abs()
    U, S, V = parts
    V = V if op.name == "svd" else V.mH
    return U[..., : S.shape[-1]].abs(), S, V[..., : S.shape[-1]].abs()


def in_float32(value):
    return value.float() if torch.is_tensor(value) and value.is_floating_point() else value


def disagreement(op, sample, lenient=False):
    """None if the two give the same result, or the same kind of error.

    A lenient comparison allows 3%, and equal values to be sorted in any order. It holds the ops
    `IN_16_BITS` to what PyTorch computes in float32.
    """
    args, kwargs = (sample.input, *sample.args), sample.kwargs
    try:
        mine = translated(args), translated(kwargs)
    except (AttributeError, RuntimeError, NotImplementedError) as error:
        return f"its arguments do not exist here: {error}"
    ours, theirs = outcome(nt, op, *mine), outcome(torch, op, args, kwargs)
    if lenient and re.fullmatch(IN_16_BITS, op.name) and flattened(theirs)[0].itemsize == 2:
        narrow = flattened(theirs)[0].dtype
        wide = {name: in_float32(each) for name, each in kwargs.items()}
        theirs = outcome(torch, op, list(map(in_float32, args)), wide)
        theirs = tree_map_only(torch.Tensor, lambda each: each.to(narrow), theirs)
    if lenient and op.name.endswith("multi_head_attention_forward"):
        # With gaps, PyTorch rounds a product before it adds to it, and softmax magnifies that.
        theirs = outcome(torch, op, *tree_map_only(torch.Tensor, torch.clone, (args, kwargs)))
    if isinstance(theirs, Exception) or isinstance(ours, Exception):
        same = isinstance(theirs, Exception) and isinstance(ours, type(theirs))
        return None if same else f"got {ours!r:.200}, expected {theirs!r:.200}"
    ours = as_torch(ours)
    if op.name == "matrix_exp" or (op.name == "linalg.vecdot" and theirs.itemsize == 2):
        # PyTorch's own steps lose many digits.
        wide = [each.cdouble() if each.is_complex() else each.double() for each in args]
        theirs = outcome(torch, op, wide, kwargs).to(theirs.dtype)
    if UNINITIALISED.fullmatch(op.name):
        ours, theirs = ours.zero_(), theirs.zero_()
    if op.name == "topk":  # which of several equal values it takes is not specified
        dim = (*sample.args, -1)[1] if "dim" not in kwargs else kwargs["dim"]
        ours, theirs = ((x[0], sample.input.gather(dim, x[1])) for x in (ours, theirs))
    if op.name in ("kthvalue", "mode"):  # nor whose index these give
        dim = kwargs.get("dim", (*sample.args, -1)[op.name == "kthvalue"])
        ours, theirs = ((x[0], picked(sample.input, dim, x[1])) for x in (ours, theirs))
    if op.name == "logcumsumexp" and theirs.is_complex():  # its phase is open to whole turns
        ours, theirs = ours.exp(), theirs.exp()
    if op.name in ("svd", "linalg.svd", "linalg.eig", "linalg.eigh"):
        if [x.shape for x in ours] != [x.shape for x in theirs]:
            return "the parts have other shapes"
        ours, theirs = determined(op, ours), determined(op, theirs)
    if lenient and op.name in ("sort", "argsort"):
        dim = kwargs.get("dim", (*sample.args, -1)[0])
        orders = (x[1] if op.name == "sort" else x for x in (ours, theirs))
        ours, theirs = (sample.input.gather(dim, order) for order in orders)
    tolerance = 0.03 if lenient else None
    try:
        torch.testing.assert_close(ours, theirs, rtol=tolerance, atol=tolerance, equal_nan=True)
    except (AssertionError, TypeError) as error:
        return " ".join(str(error).split())
    return None


def samples(op, dtype):
    """Each sample that PyTorch has for a dtype, as it is and with gaps between its elements."""
    dtype = getattr(torch, dtype)
    if dtype in op.supported_dtypes("cpu"):
        torch.manual_seed(0)
        for sample in op.sample_inputs("cpu", dtype):
            yield sample
            if not op.name.startswith("as_strided"):
                yield sample.noncontiguous()


def error_samples(op):
    torch.manual_seed(0)
    return [each.sample_input for each in op.error_inputs("cpu")] if op.error_inputs_func else []
