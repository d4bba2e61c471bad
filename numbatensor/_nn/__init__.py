"""`nn.Module`, its parameters and its containers. They hold tensors; none is a network's layer."""
