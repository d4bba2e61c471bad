import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op


@pytest.mark.parametrize("path", ["matrix_exp", "linalg.matrix_exp"])
def test_rotations_by_small_and_large_angles(path):
    angles, quarter = np.array([0, 1e-3, 2, 300])[:, None, None], np.array([[0, -1], [1, 0]])
    check_op(path, angles * quarter, gives=np.cos(angles) * np.eye(2) + np.sin(angles) * quarter)


def test_each_matrix_is_squared_as_often_as_it_needs():
    sizes = np.array([[-1e200, 0.5], [3, -40]])[..., None, None]
    result = nt.from_numpy(sizes * np.eye(2)).matrix_exp()
    np.testing.assert_allclose(result, np.exp(sizes) * np.eye(2), rtol=1e-13)


def test_a_nan_stays_in_its_own_matrix():
    batch = nt.tensor([nt.nan, nt.inf, -50]).double()[:, None].expand(3, 2).diag_embed()
    result = batch.matrix_exp()
    assert result[:2].isnan().all()
    np.testing.assert_allclose(result[2], np.exp(-50) * np.eye(2), rtol=1e-13)
