"""A stand-in agent with no model behind it, for the demo and for tests."""
