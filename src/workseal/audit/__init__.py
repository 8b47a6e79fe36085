"""Exports: their format, and the checks that anyone can make on one without a server."""
