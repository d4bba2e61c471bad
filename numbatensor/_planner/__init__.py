"""From a shape and strides to an order of loops, for both devices."""
