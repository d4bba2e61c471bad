"""Models and their layers, beside PyTorch and ONNX Runtime. `docs/speed.md` has the method."""
