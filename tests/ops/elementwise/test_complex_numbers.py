"""Complex numbers and their parts."""

import numpy as np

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
