"""Reads other tools' files into one neutral form, a `Backlog`, and reads plan files."""
