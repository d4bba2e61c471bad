"""Recurrent layers."""

import numbers
from collections.abc import Sequence
from typing import Any, TypeVar

from ..._core.callers import warn
from ..._core.devices import DeviceLike
from ..._core.dtypes import dtype as DType
from ..._generated import functions
from ..._tensor.tensor import Tensor
from ..utils.rnn import PackedSequence
from ._common import changed_settings, new_parameter
from ._rnn_cells import GRUCell, LSTMCell, RNNCell, RNNCellBase, draw_uniformly
from .module import Module

__all__ = ["GRU", "LSTM", "RNN", "GRUCell", "LSTMCell", "RNNBase", "RNNCell", "RNNCellBase"]
# Pickles name this module, so that they outlive a move of the private one.
GRUCell.__module__ = LSTMCell.__module__ = RNNCell.__module__ = RNNCellBase.__module__ = __name__

Batch = TypeVar("Batch", Tensor, PackedSequence)
_GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}
"""For each mode, which in lower case is the name of its function."""
_SHOWN_UNLESS = {
    "proj_size": 0,
    "num_layers": 1,
    "bias": True,
    "batch_first": False,
    "dropout": 0,
    "bidirectional": False,
}


class RNNBase(Module):
    """The weights of a stack of recurrent layers, and what all kinds do around their function."""

    __constants__ = ["mode", "input_size", "hidden_size", *_SHOWN_UNLESS]

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.mode = mode
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.num_layers = num_layers
        self.bias = bias
        self.batch_first = batch_first
        self.bidirectional = bidirectional
        self.proj_size = proj_size
        self._check_options(dropout)
        self.dropout = float(dropout)

        suffixes = ("", "_reverse") if bidirectional else ("",)
        self._all_weights: list[list[str]] = []
        for layer in range(num_layers):
            inputs = len(suffixes) * (proj_size or hidden_size) if layer else input_size
            for suffix in suffixes:
                shapes = self._shapes(inputs)
                names = [f"{kind}_l{layer}{suffix}" for kind in shapes]
                for name, shape in zip(names, shapes.values()):
                    self.register_parameter(name, new_parameter(*shape, device=device, dtype=dtype))
                self._all_weights.append(names)
        self._flat_weights_names = [name for names in self._all_weights for name in names]
        self.reset_parameters()

    def _check_options(self, dropout: Any) -> None:
        layer = f"{type(self).__name__}()"
        kinds = {"input_size": int, "hidden_size": int, "bias": bool, "batch_first": bool}
        for name, kind in kinds.items():
            if not isinstance(value := getattr(self, name), kind):
                raise TypeError(f"{layer}: {name} must be of type {kind.__name__}, got {value!r}")
        for name in "input_size", "hidden_size", "num_layers":
            if (value := getattr(self, name)) < 1:
                raise ValueError(f"{layer}: {name} must be greater than zero, got {value}")
        is_number = isinstance(dropout, numbers.Real) and not isinstance(dropout, bool)
        if not (is_number and 0 <= dropout <= 1):
            raise ValueError(f"{layer}: dropout must be a number from 0 to 1, got {dropout!r}")
        if self.mode not in _GATES:
            raise ValueError(f"{layer}: mode must be one of {list(_GATES)}, got {self.mode!r}")
        if self.proj_size and self.mode != "LSTM":
            raise ValueError(f"{layer}: only an LSTM takes a proj_size")
        if not 0 <= self.proj_size < self.hidden_size:
            raise ValueError(
                f"{layer}: proj_size must be in 0..{self.hidden_size - 1}, got {self.proj_size}"
            )
        if dropout and self.num_layers == 1:
            warn(f"{layer}: dropout applies between layers, so with num_layers=1 it does nothing")

    def _shapes(self, inputs: int) -> dict[str, tuple[int, ...]]:
        """The shape of each weight of one layer and direction."""
        rows = _GATES[self.mode] * self.hidden_size
        shapes: dict[str, tuple[int, ...]] = {
            "weight_ih": (rows, inputs),
            "weight_hh": (rows, self.proj_size or self.hidden_size),
        }
        if self.bias:
            shapes["bias_ih"] = shapes["bias_hh"] = (rows,)
        if self.proj_size:
            shapes["weight_hr"] = self.proj_size, self.hidden_size
        return shapes

    def reset_parameters(self) -> None:
        draw_uniformly(self)

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}{changed_settings(self, **_SHOWN_UNLESS)}"

    @property
    def all_weights(self) -> list[list[Tensor]]:
        """The weights of each layer and direction."""
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights(self) -> list[Any]:
        """It is read from the attributes each time, so it follows whatever replaces a weight."""
        return [getattr(self, name, None) for name in self._flat_weights_names]

    @_flat_weights.setter
    def _flat_weights(self, weights: Sequence[Any]) -> None:
        for name, old, new in zip(self._flat_weights_names, self._flat_weights, weights):
            if new is not old:
                setattr(self, name, new)

    def flatten_parameters(self) -> None:
        """Nothing needs doing: only cuDNN wants the weights in one block of memory."""

    _init_flat_weights = _update_flat_weights = flatten_parameters

    def __setstate__(self, state: Any) -> None:
        # PyTorch's pickles hold the list too, which would keep replaced weights alive.
        super().__setstate__({name: x for name, x in state.items() if name != "_flat_weights"})

    def check_input(self, input: Tensor, batch_sizes: Tensor | None) -> None:
        """Raise unless this is a batch, padded or packed, of the layer's dtype and input size."""
        layer, weight = type(self).__name__, self._flat_weights[0]
        if weight is not None and input.dtype is not weight.dtype:
            raise ValueError(
                f"{layer}: the input is {input.dtype} and the weights are {weight.dtype}; "
                f"call input.to({weight.dtype})"
            )
        ndim = 3 if batch_sizes is None else 2
        if input.ndim != ndim or input.shape[-1] != self.input_size:
            raise RuntimeError(
                f"{layer}: expected an input of {ndim} dimensions, the last of the size "
                f"{self.input_size}; got the shape {list(input.shape)}"
            )

    def get_expected_hidden_size(
        self, input: Tensor, batch_sizes: Tensor | None
    ) -> tuple[int, int, int]:
        """The shape of `h_0` for a batch."""
        if batch_sizes is None:
            batch = input.shape[0 if self.batch_first else 1]
        else:
            batch = int(batch_sizes[0])
        return len(self._all_weights), batch, self.proj_size or self.hidden_size

    def check_hidden_size(
        self,
        hx: Tensor,
        expected_hidden_size: tuple[int, int, int],
        msg: str = "Expected hidden size {}, got {}",
    ) -> None:
        """Raise unless a state has this shape."""
        if hx.shape != expected_hidden_size:
            raise RuntimeError(msg.format(expected_hidden_size, list(hx.shape)))

    def check_forward_args(self, input: Tensor, hidden: Any, batch_sizes: Tensor | None) -> None:
        """Raise unless a batch and its initial state suit the layer."""
        self.check_input(input, batch_sizes)
        shapes = self._state_shapes(input, batch_sizes)
        for state, shape in zip(self._as_tuple(hidden), shapes):
            self.check_hidden_size(state, shape)

    def permute_hidden(self, hx: Any, permutation: Tensor | None) -> Any:
        """A state with its batch reordered."""
        if permutation is None:
            return hx
        return self._as_hx([each.index_select(1, permutation) for each in self._as_tuple(hx)])

    def _state_shapes(self, input: Tensor, sizes: Tensor | None) -> list[tuple[int, int, int]]:
        return [self.get_expected_hidden_size(input, sizes)]

    def _as_tuple(self, hx: Any) -> tuple[Tensor, ...]:
        return tuple(hx) if self.mode == "LSTM" else (hx,)

    def _as_hx(self, state: Sequence[Tensor]) -> Any:
        return tuple(state) if self.mode == "LSTM" else state[0]

    def _run(self, input: Tensor | PackedSequence, hx: Any) -> tuple[Any, Any]:
        if isinstance(input, PackedSequence):
            output, hx = self._run_batch(input.data, hx, input.batch_sizes, input.sorted_indices)
            packed = PackedSequence(output, *input[1:])
            return packed, self.permute_hidden(hx, input.unsorted_indices)
        if input.ndim == 3:
            return self._run_batch(input, hx)
        if input.ndim != 2:
            raise ValueError(
                f"{type(self).__name__}: the input must be 2-D or 3-D, got {input.ndim}-D"
            )
        batch_dim = 0 if self.batch_first else 1
        if hx is not None:
            hx = self._as_hx([each.unsqueeze(1) for each in self._as_tuple(hx)])
        output, hx = self._run_batch(input.unsqueeze(batch_dim), hx)
        return output.squeeze(batch_dim), self._as_hx([x.squeeze(1) for x in self._as_tuple(hx)])

    def _run_batch(
        self, input: Tensor, hx: Any, sizes: Tensor | None = None, order: Tensor | None = None
    ) -> tuple[Tensor, Any]:
        if hx is None:
            hx = self._as_hx([input.new_zeros(x) for x in self._state_shapes(input, sizes)])
        self.check_forward_args(input, hx, sizes)
        function = getattr(functions, self.mode.lower())
        options = self.bias, self.num_layers, self.dropout, self.training, self.bidirectional
        if sizes is None:
            output, *state = function(input, hx, self._flat_weights, *options, self.batch_first)
        else:
            hx = self.permute_hidden(hx, order)
            output, *state = function(input, sizes, hx, self._flat_weights, *options)
        return output, self._as_hx(state)


class RNN(RNNBase):
    """An Elman network. After `nonlinearity`, it takes the options of `RNNBase`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if nonlinearity not in ("tanh", "relu"):
            raise ValueError(f"RNN(): nonlinearity must be 'tanh' or 'relu', got {nonlinearity!r}")
        mode = f"RNN_{nonlinearity.upper()}"
        super().__init__(mode, input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity

    def forward(self, input: Batch, hx: Tensor | None = None) -> tuple[Batch, Tensor]:
        """The last layer's output at every step, and every layer's last state."""
        return self._run(input, hx)


class LSTM(RNNBase):
    """A long short-term memory, whose state is `(h, c)`. It takes the options of `RNNBase`."""

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", input_size, hidden_size, *args, **kwargs)

    def get_expected_cell_size(
        self, input: Tensor, batch_sizes: Tensor | None
    ) -> tuple[int, int, int]:
        """The shape of `c_0` for a batch."""
        count, batch, _ = self.get_expected_hidden_size(input, batch_sizes)
        return count, batch, self.hidden_size

    def _state_shapes(self, input: Tensor, sizes: Tensor | None) -> list[tuple[int, int, int]]:
        return [*super()._state_shapes(input, sizes), self.get_expected_cell_size(input, sizes)]

    def forward(
        self, input: Batch, hx: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Batch, tuple[Tensor, Tensor]]:
        """The last layer's output at every step, and every layer's last state."""
        return self._run(input, hx)


class GRU(RNNBase):
    """A network of gated recurrent units. It takes the options of `RNNBase`."""

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__("GRU", input_size, hidden_size, *args, **kwargs)

    def forward(self, input: Batch, hx: Tensor | None = None) -> tuple[Batch, Tensor]:
        """The last layer's output at every step, and every layer's last state."""
        return self._run(input, hx)
