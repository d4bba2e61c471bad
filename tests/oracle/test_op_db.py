"""PyTorch's own samples and error inputs. Each disagreement is listed here, with its reason."""

import re
import zlib
from collections import Counter

import pytest

from . import op_db

# The op, the dtype (or "errors"), how the disagreement reads, and the reason.
EXCEPTIONS = [
    ("__r.*__", "errors", ".", "a reflected operator is called with a number as `self`"),
    ("eq|ne|lt|le|gt|ge", "errors", "got tensor", "comparisons also take a number on the left"),
    (
        "gather|take|masked_select|cat|kthvalue",
        "errors",
        "single memory location",
        "`out` may overlap an input",
    ),
    (
        "cat|index_select",
        "errors",
        "got tensor|out of bounds",
        "`out` is resized, and so made valid",
    ),
    (
        "amax|amin|aminmax",
        "errors",
        "at most 64 dimensions",
        "a tensor of 65 dimensions cannot be made",
    ),
    ("narrow_copy", "errors", "Dimension out of range", "it raises what `narrow` does"),
    ("narrow", "errors", "0-dim integral", "`start` is checked as any other integer is"),
    ("complex|view_as_complex", "float16", "complex32", "there is no complex32"),
    ("sort|argsort", ".*", "not equal", "the order of equal values, which PyTorch leaves open"),
    (
        "matmul|__rmatmul__|b?addbmm|cov|histogram|logcumsumexp|.*conv(_transpose)?.d",
        "float32|complex64",
        "not close",
        "sums in another order",
    ),
    (".*attention.*", "float32", "not close", "sums in another order"),
    (".*attention.*", "b?float16", "not close", "PyTorch rounds a partial result to 16 bits"),
    ("fft.hfft2", ".*", "not close", "sums in another order"),
    ("gradient", "errors", "do not exist here", "the comparison cannot copy a meta tensor"),
    ("cov", "uint8|int64", "not close", "sums in another order"),
    (
        "add|sub|addr|cov|.*_reduce|logit|log_softmax|.*(linear|cosine_similarity|ndtr)"
        "|.*(linear_cross_entropy|tanhshrink|local_response_norm)",
        "b?float16",
        "not close",
        "PyTorch rounds a partial result to 16 bits",
    ),
    (op_db.IN_16_BITS, "b?float16", "not close", "PyTorch rounds a partial result to 16 bits"),
    (
        "pow|__rpow__|sinc",
        "complex64",
        "not close",
        "PyTorch's steps have only float32's precision",
    ),
]


@pytest.fixture(scope="module")
def tally(request):
    """With every dtype, at least 99.5% of the samples must agree."""
    counts = Counter()
    yield counts
    with request.config.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        print("", *[f"{count:7} {outcome}" for outcome, count in counts.most_common()], sep="\n")
    if request.config.getoption("--every-dtype") and not request.config.getoption("-k"):
        assert counts["agree"] >= 0.995 * counts.total()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("op", op_db.OPS, ids=op_db.label)
def test_samples(request, tally, op):
    name = op_db.label(op)
    others = [dtype for dtype in op_db.DTYPES if dtype != "float32"]
    if not request.config.getoption("--every-dtype"):
        others = [others[zlib.crc32(name.encode()) % len(others)]]
    for dtype in ("float32", *others, "errors"):
        for sample in op_db.error_samples(op) if dtype == "errors" else op_db.samples(op, dtype):
            found = op_db.disagreement(op, sample)
            reasons = [
                reason
                for ops, dtypes, text, reason in EXCEPTIONS
                if found
                and re.fullmatch(ops, op.name)
                and re.fullmatch(dtypes, dtype)
                and re.search(text, found)
            ]
            assert not found or reasons, f"{name}, {dtype}, {sample.summary()}: {found}"
            if found and re.search("not close|not equal", found):
                assert not op_db.disagreement(op, sample, lenient=True), "it is not even near"
            tally[reasons[0] if found else "agree"] += 1
