"""The MCP tools: all that an agent can do to roost."""
