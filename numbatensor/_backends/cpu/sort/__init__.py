"""The sort family."""
