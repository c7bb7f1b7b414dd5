"""Messages to an agent."""
