"""The parts of `DataLoader`. PyTorch's names are kept for the files that packages import from."""
