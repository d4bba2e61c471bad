import copy
import pickle
import struct

import pytest

import numbatensor as nt

from ...support import run_python


def draws(generator=None):
    return nt.randn(3, generator=generator).tolist() + nt.rand(700, generator=generator).tolist()


@pytest.mark.parametrize("count", [0, 1, 624, 1000])
def test_every_copy_goes_on_alike(count):
    source = nt.Generator().manual_seed(2**40 + 1)
    nt.randn(count, generator=source)  # one leaves a spare number
    twins = [nt.Generator().set_state(source.get_state()), source.clone_state(), copy.copy(source)]
    twins += copy.deepcopy(source), pickle.loads(pickle.dumps(source))
    expected = draws(source)
    for twin in twins:
        assert (twin.initial_seed(), draws(twin)) == (2**40 + 1, expected)


def damaged(left, seeded, place):
    state = bytearray(nt.Generator().get_state().tolist())
    struct.pack_into("<iiQ", state, 8, left, seeded, place)
    return nt.frombuffer(state, dtype=nt.uint8)


def test_a_bad_state_changes_nothing():
    source = nt.Generator().manual_seed(1)
    before, dead = source.get_state(), damaged(1, 1, 0)
    dead[24:] = 0
    headers = (1, 0, 0), (0, 1, 625), (625, 1, 0), (1, 1, 625), (600, 1, 600), (-1, 1, 626)
    for state in (before[1:], before[:0], dead, *[damaged(*each) for each in headers]):
        with pytest.raises(RuntimeError, match="set_state"):
            source.set_state(state)
    for state in (before.char(), bytes(5056), None):
        with pytest.raises(TypeError, match="uint8 Tensor"):
            source.set_state(state)
    assert nt.equal(source.get_state(), before)


@pytest.mark.parametrize("owner", [nt, nt.random])
def test_the_default_generator(owner):
    assert owner.manual_seed(7) is owner.default_generator
    state, expected = owner.get_rng_state(), draws()
    assert owner.seed() == owner.initial_seed() != 7
    owner.set_rng_state(state)
    assert (owner.initial_seed(), draws()) == (7, expected)


def test_a_fork_is_undone_even_by_an_error():
    expected = draws(nt.manual_seed(3).clone_state())
    with pytest.raises(KeyError), nt.random.fork_rng(devices=[]):
        raise KeyError(nt.manual_seed(4))
    with nt.random.fork_rng(enabled=False):
        assert draws() == expected
    assert draws() != expected


def test_the_submodule_loads_on_first_use():
    code = """
        import sys
        from numbatensor import *
        print("numbatensor.random" in sys.modules, "numpy.random" in sys.modules, "random" in dir())
    """
    assert run_python(code) == "False False False\n"


def test_each_gpu_has_a_generator_apart_from_the_cpus():
    nt.manual_seed(1)
    host, first = nt.get_rng_state(), nt.cuda.get_rng_state()
    assert (nt.cuda.initial_seed(), first.equal(host)) == (1, True)
    with nt.random.fork_rng():
        nt.cuda.manual_seed(2)
        assert (nt.cuda.initial_seed(), nt.cuda.get_rng_state(1).equal(first)) == (2, True)
    assert nt.cuda.initial_seed() == 1
    nt.cuda.manual_seed_all(3)
    assert nt.cuda.get_rng_state(1).equal(nt.Generator().manual_seed(3).get_state())
    for reseed in nt.cuda.seed, nt.cuda.seed_all:
        nt.cuda.set_rng_state(first)
        assert nt.cuda.initial_seed() == 1
        reseed()
        assert nt.cuda.initial_seed() != 1
    nt.cuda.set_rng_state_all([first])
    assert (nt.cuda.initial_seed(), nt.get_rng_state().equal(host)) == (1, True)
    assert len(nt.cuda.get_rng_state_all()) == nt.cuda.device_count()
