"""Benchmarks. Run them with `scripts/benchmark`; docs/speed.md has the method."""
