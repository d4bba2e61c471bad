"""Complex numbers and their parts."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import assert_gives, check_op

Z = np.complex64([3 + 4j, -1, -2j])


def test_from_parts():
    check_op("complex", Z.real, Z.imag, gives=Z)
    check_op("polar", abs(Z), np.angle(Z), gives=Z)
    check_op("view_as_complex", np.stack([Z.real, Z.imag], 1), gives=Z)


def test_to_parts():
    check_op("real", Z, gives=Z.real)
    check_op("imag", Z, gives=Z.imag)
    check_op("angle", Z, gives=np.angle(Z))
    check_op("conj", Z, gives=Z.conj())
    check_op("view_as_real", Z, gives=np.stack([Z.real, Z.imag], 1))


def test_the_parts_are_views_that_can_be_assigned():
    z = nt.tensor(Z)
    z.real, z.imag = z.imag.clone(), 1
    z.real[0] = 9
    assert z.tolist() == [9 + 1j, 1j, -2 + 1j]


def test_conjugates():
    check_op("conj_physical", Z, gives=Z.conj())
    check_op("resolve_conj", Z, gives=Z)
    check_op("adjoint", Z[None], gives=Z.conj()[:, None])
    assert_gives(nt.tensor(Z[None]).mH, Z.conj()[:, None])


ELEMENTARY = "exp log sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"


@pytest.mark.only_on("linux")
@pytest.mark.parametrize("name", ELEMENTARY.split())
def test_special_values_and_extremes_are_those_of_the_c_library(name):
    sizes = [0.0, 1e-310, 1e-10, 0.5, 1, 2, 710.2, 3000, 1.5e308, np.inf]
    parts = [*sizes, *[-float(each) for each in sizes], np.nan]
    z = np.array([complex(x, y) for x in parts for y in parts])
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(z.astype(np.clongdouble)).astype(np.complex128)
    found = getattr(nt, name)(nt.from_numpy(z)).numpy()
    # The standard leaves some signs open where there is a NaN, or where an angle is infinite.
    is_signed = np.repeat(np.isfinite(z) & ~np.isnan(expected), 2)
    found, expected = found.view(np.float64), expected.view(np.float64)
    np.testing.assert_allclose(abs(found), abs(expected), rtol=1e-13, atol=1e-320)
    np.testing.assert_array_equal(np.signbit(found[is_signed]), np.signbit(expected[is_signed]))


def test_special_values_on_each_device(on):
    nan, inf = np.nan, np.inf
    z = on.tensor(np.array([complex(nan, 0), complex(inf, inf), complex(-200, 1)], np.complex64))
    np.testing.assert_array_equal(nt.view_as_real(z.sinh()).cpu()[:2], [[nan, 0], [inf, nan]])
    np.testing.assert_array_equal(nt.view_as_real(z.cosh()).cpu()[:2], [[nan, 0], [inf, nan]])
    assert z.sigmoid()[2].item() == 0
