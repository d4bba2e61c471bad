"""Host memory, the launcher and its threads."""
