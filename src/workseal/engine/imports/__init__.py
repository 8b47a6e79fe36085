"""The command that imports another tool's file, and its steps."""
