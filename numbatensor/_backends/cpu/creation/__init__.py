"""The creation family."""
