"""DLPack for CUDA memory. Nothing here reads a kernel's result, so `driver` runs it too."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._interop import dlpack

from ..files import EVERY_DTYPE


class Producer:
    """Another library's array, which remembers what it was asked."""

    def __init__(self, tensor, device_type=2):
        self.tensor, self.device_type, self.asked = tensor, device_type, None

    def __dlpack_device__(self):
        return self.device_type, self.tensor.device.index

    def __dlpack__(self, **options):
        self.asked = options | {"current": nt.cuda.current_device()}
        return self.tensor.__dlpack__(**options)


def facts(x):
    return x.device, x.dtype, x.shape, x.stride(), x.data_ptr()


@pytest.mark.parametrize("version", [None, (1, 0)])
@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_a_capsule_shares_device_memory(name, version):
    x = nt.empty(3, 4, dtype=getattr(nt, name), device="cuda")
    assert x.__dlpack_device__() == (2, 0)
    for view in (x, x.t(), x[1:, ::2], x[1, 1], x[0].expand(2, 4)):
        capsule = view.__dlpack__(max_version=version)
        described = dlpack._inside(capsule)[0]
        assert (described.device_type, described.data) == (2, view.data_ptr())
        assert facts(nt.from_dlpack(capsule)) == facts(view)


def test_an_empty_tensor_has_no_address():
    x = nt.empty(0, 3, device="cuda")
    capsule = nt.to_dlpack(x)
    assert dlpack._inside(capsule)[0].data is None
    assert facts(nt.from_dlpack(capsule))[:3] == facts(x)[:3]


@pytest.mark.parametrize("device_type", [2, 13], ids=["plain", "managed"])
def test_an_import_names_our_stream(device_type):
    producer = Producer(nt.arange(4).cuda(), device_type)
    found = nt.from_dlpack(producer)
    assert producer.asked == {"stream": 1, "max_version": (1, 0), "current": 0}
    assert (facts(found), found.tolist()) == (facts(producer.tensor), [0, 1, 2, 3])
    assert "capsule" in repr(found._storage)  # an array there would read the device's memory


def test_a_producer_from_before_version_1_is_told_the_stream_too():
    class Old(Producer):
        def __dlpack__(self, stream=None):
            return super().__dlpack__(stream=stream)

    producer = Old(nt.arange(2).cuda())
    assert nt.from_dlpack(producer).tolist() == [0, 1]
    assert producer.asked["stream"] == 1


def test_between_the_host_and_the_device():
    x = nt.from_dlpack(np.arange(3), device="cuda")
    assert np.from_dlpack(x, device="cpu").tolist() == [0, 1, 2]
    assert nt.from_dlpack(Producer(x), device="cpu").numpy().tolist() == [0, 1, 2]
    sent = nt.from_dlpack(nt.arange(3).__dlpack__(dl_device=(2, 0)))
    assert (sent.is_cuda, sent.tolist()) == (True, [0, 1, 2])
    with pytest.raises((RuntimeError, BufferError), match="device"):
        np.from_dlpack(x)
    with pytest.raises(BufferError, match="copy=False"):
        x.__dlpack__(dl_device=(1, 0), copy=False)
    with pytest.raises(ValueError, match="needs a copy"):
        nt.from_dlpack(np.arange(3), device="cuda", copy=False)


def test_negative_strides_are_copied_only_on_request():
    x = nt.arange(3).cuda()[::-1]
    with pytest.raises(BufferError, match=r"negative.*\.contiguous\(\)"):
        x.__dlpack__()
    copied = nt.from_dlpack(x.__dlpack__(copy=True))
    assert (copied.is_cuda, copied.stride()) == (True, (1,))


@pytest.mark.parametrize(
    ("stream", "error"),
    [(0, ValueError), (-2, ValueError), (1 << 64, ValueError), ("1", TypeError)],
)
def test_a_bad_stream(stream, error):
    with pytest.raises(error, match="stream must be|expected an integer"):
        nt.empty(1, device="cuda").__dlpack__(stream=stream)


def test_misaligned_memory_is_refused():
    capsule = nt.to_dlpack(nt.empty(4, device="cuda"))
    dlpack._inside(capsule)[0].byte_offset = 2
    with pytest.raises(BufferError, match="misaligned"):
        nt.from_dlpack(capsule)
