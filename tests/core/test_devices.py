"""The names of devices."""

import pytest

import numbatensor as nt


def test_every_spelling_of_a_device():
    place = nt.device("cuda:1")
    assert place == nt.device("cuda", 1) == nt.device(1) == nt.device(place) != nt.device("cuda")
    assert (place.type, place.index, nt.device("cpu").index) == ("cuda", 1, None)
    assert repr(place) == "device(type='cuda', index=1)"
    with pytest.raises(RuntimeError, match="expected 'cpu', 'cuda' or 'cuda:N'"):
        nt.device("gpu")
