"""The MCP server for coding agents, and the answers to their hooks."""
