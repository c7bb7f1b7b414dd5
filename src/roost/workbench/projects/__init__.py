"""Adopting projects, and finding the one that is meant."""
