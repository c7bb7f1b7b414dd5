"""The use cases, one folder per feature."""
