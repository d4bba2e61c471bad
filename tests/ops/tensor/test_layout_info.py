"""`layout_info`."""

import pytest

import numbatensor as nt


def test_layout_info_draws_a_small_tensor_on_its_storage():
    assert repr(nt.zeros(2, 3)[:, ::2].expand(2, 2, 2).layout_info()).splitlines() == [
        "shape       (2, 2, 2)",
        "strides     (0, 3, 2)",
        "offset      0, in a storage of 6",
        "contiguous  no: elements share places",
        "storage     0      1      2      3      4      5",
        "index       0,0,0  .      0,0,1  0,1,0  .      0,1,1",
        "            1,0,0         1,0,1  1,1,0         1,1,1",
    ]
    assert "storage     500  501\nindex       1    0" in str(
        nt.zeros(999)[501:499:-1].layout_info()
    )


@pytest.mark.parametrize(
    ("view", "verdict"),
    [
        (lambda x: x, "yes"),
        (lambda x: x[:0], "yes"),
        (lambda x: x.permute(0, 3, 1, 2), "only as channels_last"),
        (lambda x: x.mT, "no: the dimensions are in another order"),
        (lambda x: x[::-1], "no: a dimension runs backward"),
        (lambda x: x[:, 1:], "no: it has gaps"),
        (lambda x: x.unfold(3, 3, 1), "no: elements share places"),
    ],
)
def test_layout_info_says_why_a_tensor_is_not_contiguous(view, verdict):
    info = view(nt.zeros(2, 3, 4, 5)).layout_info()
    assert (info.contiguous, str(info).splitlines()[3:]) == (
        verdict == "yes",
        [f"contiguous  {verdict}"],
    )
