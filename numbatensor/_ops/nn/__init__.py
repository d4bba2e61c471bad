"""The functions of `nn.functional`."""
