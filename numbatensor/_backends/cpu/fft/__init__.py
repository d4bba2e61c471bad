"""The fft family."""
