"""Measures roost beside its baselines, in one run: `scripts/bench`."""
