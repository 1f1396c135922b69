"""How well and how quickly questions are answered: `python -m benchmarks.answers --help`."""
