"""Benchmarks of importing exports and histories."""
