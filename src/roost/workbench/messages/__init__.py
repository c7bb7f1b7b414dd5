"""Messages to an agent in a terminal."""
