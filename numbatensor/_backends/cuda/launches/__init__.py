"""From a loop nest to a kernel and its arguments."""
