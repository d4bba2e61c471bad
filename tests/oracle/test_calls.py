"""Single calls, in their usual and unusual forms: the result, or the exception's type."""

import pytest

from .compare import check_code

NAMES = {
    "f": "torch.tensor([1., 2.])",
    "i": "torch.tensor([1, 2])",
    "u": "torch.tensor([7, 200], dtype=torch.uint8)",
    "h": "torch.tensor([1., 3.], dtype=torch.half)",
    "b": "torch.tensor([True, False])",
    "m": "torch.arange(6.).view(2, 3)",
}

CALLS = """
torch.LongTensor(3, 5).shape; torch.LongTensor([3, 5]); torch.LongTensor(); torch.LongTensor([1.5])
torch.LongTensor(torch.Size([2, 3])).shape; torch.LongTensor((2, 3)); torch.LongTensor(i)
torch.LongTensor(f); torch.Tensor(i); torch.Tensor(2, 3).type(); torch.Tensor([[1, 2]])
torch.FloatTensor(np.ones(2)); torch.FloatTensor(2.5); torch.FloatTensor(-1); torch.ByteTensor([300])
torch.BoolTensor([2, 0]); torch.HalfTensor([0.1]); torch.BFloat16Tensor([0.1]); torch.FloatTensor
torch.FloatTensor.dtype; torch.FloatTensor.is_cuda; isinstance(u, torch.ByteTensor)
isinstance(f, torch.ByteTensor); isinstance(1, torch.ByteTensor); type(f) is torch.Tensor
f.cfloat().type(); f.type('torch.ComplexFloatTensor'); f.type('x'); i.type(torch.Tensor); f.type(3)
i.type('torch.Tensor'); i.type(torch.DoubleTensor, non_blocking=True); i.type(dtype=torch.half)
i.type_as(h); f.to(float); f.to('cpu', torch.int8); f.to(i); f.to('x'); f.to(); f.to([1])
f.to(torch.float32, False, True) is f; f.to(dtype=torch.float32) is f; f.float() is f; f.cpu() is f
f.to(device='cpu', copy=True) is f; f.contiguous() is f; f.flatten() is f; f.reshape(2) is f
torch.device('cpu', 0); torch.device('cuda:1').index; f.device; str(f.device); torch.device('cuda:-1')
torch.finfo(torch.half); torch.finfo(torch.bfloat16); torch.finfo(torch.cfloat); torch.finfo()
torch.finfo(torch.double).max; torch.finfo(torch.long); torch.iinfo(torch.int8); torch.iinfo(torch.bool)
torch.iinfo(torch.long); torch.iinfo(torch.uint8).max; torch.half.itemsize; torch.uint8.is_signed
torch.channels_last; torch.Size([1, 2]) + (3,); (3,) + torch.Size([1]); torch.Size([1, 2]) * 2
torch.Size([1.]); m.shape[1:]; m.shape.numel(); m.size(-1); m.size(2); f[0].size(0); m.stride(0)
m.nbytes; m.element_size(); m.ndimension(); m.nelement(); torch.numel(m); len(m); len(f[0]); list(m)
torch.tensor([300], dtype=torch.uint8); torch.tensor([-1], dtype=torch.uint8); torch.tensor(True)
torch.tensor([1.5], dtype=torch.long); torch.tensor([float('nan')], dtype=torch.long); torch.tensor([])
torch.tensor([2**63]); torch.tensor([1e40]); torch.tensor([1j], dtype=torch.float); torch.tensor('a')
torch.tensor(None); torch.tensor([[1], [1, 2]]); torch.tensor([1, [2]]); torch.tensor([[1], 2])
torch.tensor([np.float64(1), 2.]); torch.tensor([np.int8(1), 2]); torch.tensor([f, f]); torch.tensor(m.T)
torch.tensor([f[0], i[0]]); torch.tensor([np.ones(2), np.ones(2)]); torch.tensor(range(3))
torch.tensor(np.ones((2, 3)).T); torch.tensor([[], []]); torch.tensor([True, 2, 1j])
torch.tensor(np.float16(2)); torch.tensor(np.arange(4), dtype=torch.bfloat16); torch.as_tensor(f) is f
torch.tensor([2**62 + 1, 0.5], dtype=torch.long); torch.as_tensor(np.arange(3), dtype=torch.half)
torch.from_numpy([1]); torch.from_numpy(np.array(['a'])); torch.from_numpy(np.ones(2, '>f4'))
torch.from_numpy(np.zeros(3, 'i1,f4')['f1']); torch.from_numpy(np.ones((4, 3))[::2].T); f.bfloat16().float().numpy().tolist()
torch.empty(-1); torch.empty(2**40, 2**40); torch.empty(2**50); torch.empty(2.); torch.empty()
torch.empty(True); torch.zeros(()); torch.zeros(size=(2, 0, 3)); torch.ones([2], dtype=bool)
torch.ones(i[1], np.int64(2)); torch.zeros(2, out=i); torch.zeros(3, out=torch.empty(0)); torch.ones(5000)
torch.empty(2, 3, 4, 5, memory_format=torch.channels_last).stride(); torch.zeros(2, dtype='float32')
torch.full((2,), 1); torch.full((2,), True); torch.full((2,), 1j); torch.full((2,), f[1]); torch.full(2, 1)
torch.full((2,), 1e6, dtype=torch.half); torch.full_like(i, 2.7); torch.zeros_like(1); torch.full((9000,), -0.)
torch.arange(5); torch.arange(2, 3, .25); torch.arange(5, 0, -2); torch.arange(0, 1, 0); torch.arange(1, 0)
torch.arange(0, float('inf')); torch.arange(0, 3, .5, dtype=torch.long); torch.arange(3, dtype=torch.bool)
torch.arange(250, 260, dtype=torch.uint8); torch.arange(0); torch.arange(end=3); torch.arange(i[1])
torch.arange(2**62, 2**62 + 3); torch.arange(40_000.); torch.arange(0.5, 3.7, 1.2, dtype=torch.int32)
torch.rand(2, dtype=torch.long); torch.manual_seed(-1).initial_seed(); torch.manual_seed(2**64)
u < 300; u == -56; u + 300; u + 2**63; u + 2**64; f + 2**63; f + 2**64; h * 1e6; h * torch.tensor(.1)
u.fill_(-1); u.fill_(-256); u.fill_(255.5); u.fill_(-1.5); h.fill_(1e6); h[:1].fill_(1e6); f.fill_(1e40)
i.fill_(float('nan')); f.fill_(1j); f.fill_(1 + 0j); b.fill_(5); f.fill_(f); f.fill_(i[1]); f.fill_('a')
f.copy_(2); f.copy_(torch.ones(1, 2)); m.copy_(f); m.copy_(torch.arange(3)); torch.zero_(f)
torch.where(u, f, f); torch.where(f, f, f); torch.where(b, i, f, out=torch.zeros(2).double())
torch.where(b, h, 1e6); torch.where(b, 1, 2.); f.where(b, 0); [x.tolist() for x in torch.where(m)]
b - b; b - 1; i - True; -b; b + b; b * 2; torch.add(b, b, alpha=2); torch.add(i, i, alpha=1.0)
torch.add(f, f, alpha=True); torch.add(f, f, alpha=1j); torch.add(u, u, alpha=300); u.sub(u, alpha=2)
f.add_(f, alpha=.5); f.sub_(1, alpha=2); i.div(0, rounding_mode='floor'); i.div(2, rounding_mode='x')
torch.add(2, 3); torch.add(2, f); torch.mul(2, 3.); f == None; f + None; f + [1, 2]; f.add('a')
f + np.ones(2); f + np.float64(2); i + np.float32(2); i + np.int8(1); i.add_(f); i.eq_(f); i.div_(2)
torch.eq(i, f, out=torch.zeros(2)); torch.neg(i, out=torch.zeros(2)); torch.add(i, i, out=torch.zeros(2))
torch.div(i, i, out=i); f.add_(m.T); torch.add(f, m.T, out=f); f + m; torch.equal(f, i); torch.equal(f, m)
torch.equal(f, 1); torch.neg_(f); 1 / h; 2 / i; torch.neg([1])
torch.cat([]); torch.cat(f); torch.cat([f, 1]); torch.cat([f[0]]); torch.cat([f, m]); torch.stack([])
torch.cat([f, f], out=torch.zeros(4).long()); torch.cat([i, i], out=torch.zeros(4)); torch.cat([f], 1.)
torch.cat((m, m), axis=1); torch.concat([m, m], dim=-1); torch.concatenate([m, m], axis=0)
torch.stack([f, f], 1, out=torch.zeros(2, 2).T); torch.cat(x for x in [f]); torch.cat([torch.zeros(0)], 5)
f.gather(0, f); f.gather(0, torch.zeros(0)); f.gather(0, [0]); f.index_select(0, f); f.gather(True, i)
torch.gather(f, 0, i - 1, out=torch.zeros(2)); torch.index_select(f, 0, i - 1, out=i)
f.item(); i[0].item(); h[:1].item(); b[0].item(); m.tolist(); bool(f); bool(f[0]); int(f); int(f[1])
float(i[0]); complex(f[0]); [1, 2, 3][i[0]]; [1][f[0]]; f'{f[0]:.2f}'; f'{f}'; f'{f:.2f}'
f[::0]; f[1.]; f[0, 0]; f[0][0]; f[i[0]]; f[:i[0]]; f[:1.]; f[np.int8(1)]; f[2**70:]; m[...,...]
m.transpose(0, 1.); m.transpose(True, 0); m.transpose(i[0], 0); m.transpose(np.int64(1), 0); m.view(2., 3)
m.view(i[1], -1); m.view((3, 2.)); m.view(); m.view(size=(6,)); m.view(dtype=torch.int32); m.view_as(m.T)
m.reshape(shape=[-1]); m.reshape_as(m.T); m.permute(dims=(1, 0)); torch.permute(m, (1, 0)); m.permute(0)
torch.transpose([1], 0, 0); torch.transpose(input=m, dim0=0, dim1=1); m.narrow(1, i[0], 2); m.narrow(1, 1., 1)
f.expand_as(m.T); torch.broadcast_to(f, (3, 2)); f.expand(size=(2, 2)); f.expand(-1, 2); m.swapaxes(0, 1)
m.t_(); m.transpose_(0, 1); m.unsqueeze_(1).squeeze_(); m.as_strided_((2,), (2,), 1); m[None].squeeze(dim=0)
m.split([1, 2], 1); m.split(split_size=2, dim=1); torch.split(m, 1); m.tensor_split(i, 1); m.unbind(1)
m.tensor_split(i[1], dim=1); m.tensor_split(f); m.chunk(2, 1); m.moveaxis(0, 1); m.split_with_sizes([3])
2. in m; 9 in m; f[0] in m; 'a' in m; +f is f; +b; reversed(m); m.data; m.grad; m.layout; m.requires_grad_(False)
(h.__setitem__(slice(None), -1e9), h); (h.__setitem__(..., 65519.), h); u.copy_(300); h.copy_(1e9); i.copy_(2.7); f.copy_('a')
torch.tensor(np.ma.array([1, 2], mask=[0, 1])); np.sqrt(2) * h; np.float64(2) / f; np.float32(1) < f; np.exp(f); np.squeeze(m[None], 0)
m.unsqueeze(axis=1).squeeze(axis=1); m.chunk(2, axis=1); m.unbind(axis=1); torch.cat([m, m], 1, axis=0); m.unsqueeze()
torch.zeros(2, pin_memory=False, layout=torch.strided); torch.ones_like(f, requires_grad=False); torch.ones(1, dype=1)
torch.arange(4, out=torch.empty(2, 2)); torch.manual_seed(1) and torch.rand(2, 3, out=torch.empty(3, 2).t())
torch.ones(9, out=torch.from_numpy(np.ones(4))); torch.empty(0, 2**62, 2**62); torch.arange(0, 1e-200, -1e-200)
repr(torch.zeros([1] * 62 + [40, 40])); torch.randint(1, size=(3,)); torch.randint(2, high=3, size=(3,)); torch.randint(2)
torch.ones(1).expand(2**40, 2**40); torch.set_default_dtype(torch.long); torch.set_num_threads(0)
"""


@pytest.mark.parametrize(
    "call", [call for line in CALLS.split("\n") for call in line.split("; ") if call]
)
def test_call(call):
    check_code(f"(lambda {', '.join(NAMES)}: {call})({', '.join(NAMES.values())})")
