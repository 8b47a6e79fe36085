"""The MCP server for coding agents, and the answers to Claude Code's hooks."""
