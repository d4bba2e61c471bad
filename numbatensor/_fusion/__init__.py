"""Behind `compile`: ops are recorded, and run as one kernel when their values are needed."""
