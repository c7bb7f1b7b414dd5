"""Tokens, working time and cost."""
