"""What the benchmarks and their servers agree on. A server must import no library but its own."""

THREADS = 2
BATCHES = {"one query": 1, "batch of 32": 32}
DECODED_TOKENS = 64
