"""The text that the command line and the MCP server share. Nothing here prints.

Text that a user wrote goes last on its line, behind `QUOTE`, so that it can't pass for our own.
Whoever prints a line must first pass it through `harmless`.
"""
