"""What an op can need on any of its routes: for every shape, layout and number of threads."""
