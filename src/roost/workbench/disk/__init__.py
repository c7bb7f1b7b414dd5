"""Keeping what roost has on disk within bounds, and saying what takes the space."""
