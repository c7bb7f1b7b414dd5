"""Thin doors onto the workbench."""
