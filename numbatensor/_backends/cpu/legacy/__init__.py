"""The legacy family."""
