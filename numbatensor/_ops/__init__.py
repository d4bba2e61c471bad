"""The public functions. Those whose first argument is a tensor are also its methods."""
