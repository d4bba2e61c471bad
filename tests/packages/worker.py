"""Run cases on whatever `import torch` gives. Its arguments are `RESULTS SECONDS [INDEX ...]`."""

import pickle
import sys
import time
import traceback
import warnings

import numpy as np
import torch

from .cases import ALL_CASES, COMMON

NEEDS_EXTENSION = "torchvision::nms", "torchvision::qnms"


def reference_nms(dets, scores, iou_threshold):
    """Greedy suppression, by its definition."""
    boxes, order, kept = dets.numpy(), np.argsort(-scores.numpy(), kind="stable"), []
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    while len(order):
        best, order = order[0], order[1:]
        low = np.maximum(boxes[best, :2], boxes[order, :2])
        shared = (np.minimum(boxes[best, 2:], boxes[order, 2:]) - low).clip(0).prod(1)
        order = order[~(shared / (areas[best] + areas[order] - shared) > iou_threshold)]
        kept.append(best)
    used_reference.append(True)
    return torch.tensor(kept, dtype=torch.int64)


used_reference = []


def do_without_extensions():
    """PyPI's torchvision needs a CUDA build of PyTorch for its C++, and has no other `nms`."""
    for name in NEEDS_EXTENSION:
        torch.library.define(name, "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor")
    torch.library.impl(NEEDS_EXTENSION[0], "cpu", reference_nms)
    import torchvision

    torchvision.ops.boxes._assert_has_ops = lambda: None


def plain(value):
    """A result in terms that need neither library."""
    if isinstance(value, torch.Tensor):
        elements = value.as_subclass(torch.Tensor).numpy(force=True).copy()
        return {"class": type(value).__name__, "dtype": str(value.dtype), "values": elements}
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def prepared(case, names):
    maker, mark, arguments = case.call.partition(" @@ ")
    if not mark:
        return eval(f"lambda: {maker}", names)
    function, given = eval(maker, names), eval(f"[{arguments}]", names)
    return lambda: function(*given)


def least_time(call, seconds):
    """Random transforms draw anew in each call, so a round is several calls from one seed."""
    rounds, end = [], time.perf_counter() + seconds
    while len(rounds) < 3 or time.perf_counter() < end:
        torch.manual_seed(1)
        start = time.perf_counter()
        for _ in range(3):
            call()
        rounds.append((time.perf_counter() - start) / 3)
    return min(rounds)


def outcome(case, names, seconds):
    if case.setup not in names:
        exec(case.setup, names)
        names[case.setup] = True
    call = prepared(case, names)
    used_reference.clear()
    torch.manual_seed(0)
    result = plain(call())
    is_timed = seconds and not used_reference
    return {"result": result, "seconds": least_time(call, seconds) if is_timed else None}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(2)
    if "numbatensor" not in torch.__version__:
        do_without_extensions()
    common, namespaces, outcomes = {}, {}, {}
    exec(COMMON, common)
    for index in map(int, sys.argv[3:]):
        names = namespaces.setdefault(ALL_CASES[index].setup, dict(common))
        try:
            outcomes[index] = outcome(ALL_CASES[index], names, float(sys.argv[2]))
        except Exception:
            outcomes[index] = {"error": traceback.format_exc(limit=-3)}
    with open(sys.argv[1], "wb") as file:
        pickle.dump((str(torch.__version__), outcomes), file)
