"""What has no CUDA kernel runs through the host, and says so once."""

import warnings

import pytest

import numbatensor as nt
from numbatensor._core import caches
from numbatensor._dispatch import fallback
from numbatensor._ops.nn.suppression import nms
from numbatensor._primitives import spec
from numbatensor._primitives.indexing.scatter import CheckIndices

from ..forms import DECLARED
from ..support import run_python

SQUARE = [[4.0, 1.0, 0.5], [1.0, 3.0, -1.0], [0.5, -1.0, 5.0]]
BOXES = [[0.0, 0, 4, 4], [0, 0, 4, 3], [5, 5, 6, 6]]
NAMES = {"nt": nt, "F": nt.nn.functional, "L": nt.linalg, "nms": nms}
PRIMITIVES = """
    x.T.sort(0); x[:, ::2].topk(1); x.argsort(); x.median(1); x.mode(); x.kthvalue(2)
    x.quantile(0.3, 0); x[:0].median(); nt.searchsorted(x[0].sort().values, x)
    nt.bucketize(2.0, x[2].abs()); nms(x.new_tensor(BOXES), x[0], 0.5)
    nt.fft.rfft2(x); nt.fft.ifft(x, 4, 0)
    x.flatten().stft(4, window=x.new_ones(4), return_complex=True)
    L.inv_ex(x); L.solve(x, x[0]); L.det(x); x.slogdet(); x.logdet(); L.lu_solve(*L.lu_factor(x), x)
    L.cholesky(x); x.cholesky_solve(x); x.cholesky_inverse(); L.solve_triangular(x, x, upper=True)
    x.matrix_power(-2); x.norm("nuc"); L.matrix_norm(x, 2); L.svdvals(x, out=x.new_empty(3))
"""
OPS = """
    unique histogram svd pinverse matrix_exp linalg.svd linalg.svdvals linalg.qr linalg.pinv
    linalg.eig linalg.eigvals linalg.eigh linalg.eigvalsh linalg.matrix_rank linalg.matrix_exp
    qr geqrf linalg.cond linalg.lu linalg.ldl_factor linalg.ldl_factor_ex
""".split()  # noqa: SIM905
ARGUMENTS = dict.fromkeys(OPS, "x") | {
    "linalg.lstsq": "x, x",
    "linalg.ldl_solve": "*L.ldl_factor(x), x",
    "lu_unpack": "*L.lu_factor(x)",
    "svd_lowrank": "x, 3",
    "pca_lowrank": "x, 3",
}
CALLS = [call.strip() for line in PRIMITIVES.strip().splitlines() for call in line.split(";")]
CALLS += [f"nt.{path}({arguments})" for path, arguments in ARGUMENTS.items()]


@pytest.fixture(autouse=True)
def _not_yet_warned(monkeypatch):
    monkeypatch.setattr(fallback, "_warned", set())


def evaluate(code, device, **more):
    nt.manual_seed(0)  # the low-rank decompositions draw
    return eval(code, {**NAMES, **more, "BOXES": BOXES, "x": nt.tensor(SQUARE, device=device)})


def test_every_op_that_computes_in_numpy_is_tried():
    marked = {path for path, declared in DECLARED.items() if declared.forms.get("host_only")}
    assert {path.removeprefix("Tensor.") for path in marked} == set(ARGUMENTS)


@pytest.mark.filterwarnings("ignore:.*runs through the host")
@pytest.mark.parametrize("code", CALLS)
def test_results_are_the_cpus_and_come_back(code):
    found, expected = evaluate(code, "cuda"), evaluate(code, "cpu")
    assert type(found) is type(expected)
    for ours, theirs in zip(*[x if isinstance(x, tuple) else [x] for x in (found, expected)]):
        assert ours.is_cuda
        nt.testing.assert_close(ours.cpu(), theirs, check_stride=True, equal_nan=True)


def test_each_name_warns_once_at_the_callers_line():
    x = nt.tensor(SQUARE, device="cuda")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for each in x, x.T, x[:2]:
            each.sort(), each.argsort(), each.topk(1), each.unique()
    assert [str(each.message).split()[0] for each in caught] == ["Sort", "SelectRanks", "unique()"]
    assert {each.filename for each in caught} == {__file__}


def test_a_decomposition_is_found_before_its_module_is_imported():
    code = """
        import warnings, numbatensor as nt
        x = nt.tensor([1.0, 3.0], device="cuda")
        warnings.filterwarnings("error", ".*runs through the host")
        print(nt.nn.functional.layer_norm(x, (2,), eps=0).tolist())
    """
    assert run_python(code).strip() == "[-1.0, 1.0]"


def test_a_filter_can_forbid_it_every_time():
    for _ in range(2):
        with pytest.raises(UserWarning, match="Sort has no CUDA kernel"):
            nt.ones(2, device="cuda").sort()


@pytest.mark.filterwarnings("ignore:.*runs through the host")
def test_errors_come_through(monkeypatch):
    with pytest.raises(nt.linalg.LinAlgError, match="singular"):
        nt.ones(2, 2, device="cuda").inverse()
    monkeypatch.delitem(spec.DECOMPOSITIONS, CheckIndices)
    caches.forget_plans()
    target, index = nt.zeros(3, device="cuda"), nt.tensor([2, 0, 7, 0], device="cuda")
    with pytest.raises(IndexError, match="7"):
        target.index_fill_(0, index[::2], 1)
    assert target.index_fill_(0, index[1::2], 1).tolist() == [1, 0, 0]
    assert "CheckIndices" in fallback._warned
    caches.forget_plans()


@pytest.mark.filterwarnings("ignore:.*runs through the host")
@pytest.mark.parametrize("devices", [("cuda", "cpu"), ("cpu", "cuda")])
@pytest.mark.parametrize(
    "code",
    [
        "x @ y",
        "F.linear(x, x, y[0])",
        "nt.addmm(y, x, x, alpha=2)",
        "nt.einsum('ij,jk', x, y)",
        "nt.searchsorted(x, y)",
        "L.solve(x, y)",
        "L.lstsq(x, y)",
        "L.lu_solve(x, y[0].int(), x)",
        "x.histogram(3, weight=y)",
        "x[0].stft(3, 1, window=y[0], center=False, return_complex=True)",
        "F.grid_sample(x[None, None], y[None, None, :, :2])",
        "nms(x.new_tensor(BOXES), y[0], 0.5)",
    ],
)
def test_operands_on_two_devices_are_refused(code, devices):
    with pytest.raises(RuntimeError, match="same device"):
        evaluate(code, devices[0], y=nt.tensor(SQUARE, device=devices[1]))
