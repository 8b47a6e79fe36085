"""The door for coding agents: the MCP server, and the settings and hooks that lead to it."""
