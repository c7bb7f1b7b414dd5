"""The steward, which does all file and git work inside a workspace."""
