"""What a device must provide, and the two that do. Neither imports the other."""
