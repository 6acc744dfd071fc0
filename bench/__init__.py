"""Benchmarks: `./dev bench [suite [text]]`."""
