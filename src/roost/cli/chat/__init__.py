"""A conversation, line by line."""
