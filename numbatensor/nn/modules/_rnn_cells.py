"""Recurrent layers that take one step at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._generated import functions
from ..._tensor.tensor import Tensor
from .. import init
from ._common import changed_settings, new_parameter
from .module import Module


def draw_uniformly(layer: Module) -> None:
    """The initial weights of every recurrent layer."""
    bound = max(layer.hidden_size, 1) ** -0.5
    for weight in layer.parameters():
        init.uniform_(weight, -bound, bound)


class RNNCellBase(Module):
    """The weights of a cell with `num_chunks` gates."""

    __constants__ = ["input_size", "hidden_size", "bias"]

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool,
        num_chunks: int,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.bias = bias
        new = partial(new_parameter, num_chunks * hidden_size, device=device, dtype=dtype)
        self.weight_ih = new(input_size)
        self.weight_hh = new(hidden_size)
        self.register_parameter("bias_ih", new() if bias else None)
        self.register_parameter("bias_hh", new() if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        draw_uniformly(self)

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}{changed_settings(self, bias=True)}"

    def _step(self, cell: Callable[..., Any], input: Tensor, hx: Any, is_pair: bool = False) -> Any:
        """Run a cell's function, from zeros by default, and on a batch of one if there is none."""
        if hx is None:
            state = [input.new_zeros((*input.shape[:-1], self.hidden_size))] * 2
        else:
            state = list(hx) if is_pair else [hx]
        if any(each.ndim not in (1, 2) for each in (input, *state)):
            raise ValueError(
                f"{type(self).__name__}: the input and hx must be 1-D or 2-D, got the shapes "
                f"{[list(each.shape) for each in (input, *state)]}"
            )
        is_batched = input.ndim == 2
        if not is_batched:
            input, state = input[None], [each[None] for each in state]
        weights = self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh
        result = cell(input, state if is_pair else state[0], *weights)
        if is_batched:
            return result
        return (result[0][0], result[1][0]) if is_pair else result[0]


class RNNCell(RNNCellBase):
    """One step of `RNN`."""

    __constants__ = [*RNNCellBase.__constants__, "nonlinearity"]

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def extra_repr(self) -> str:
        return super().extra_repr() + changed_settings(self, nonlinearity="tanh")

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        if self.nonlinearity not in ("tanh", "relu"):
            raise RuntimeError(
                f"RNNCell: nonlinearity must be 'tanh' or 'relu', got {self.nonlinearity!r}"
            )
        cell = functions.rnn_tanh_cell if self.nonlinearity == "tanh" else functions.rnn_relu_cell
        return self._step(cell, input, hx)


class LSTMCell(RNNCellBase):
    """One step of `LSTM`. Its state is the pair `(h, c)`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(
        self, input: Tensor, hx: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, Tensor]:
        return self._step(functions.lstm_cell, input, hx, is_pair=True)


class GRUCell(RNNCellBase):
    """One step of `GRU`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Tensor:
        return self._step(functions.gru_cell, input, hx)
