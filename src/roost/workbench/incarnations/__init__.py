"""Workspaces that do not last: they are opened, copied from, closed, lost and opened again."""
