"""A tensor's own attributes, conversions and printing."""
