"""Thin doors onto the workbench, and the process that keeps them open."""
