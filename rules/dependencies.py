"""Edges between items."""

from enum import StrEnum


class DependencyKind(StrEnum):
    BLOCKS = "BLOCKS"
    RELATES_TO = "RELATES_TO"
    DISCOVERED_FROM = "DISCOVERED_FROM"
    DUPLICATES = "DUPLICATES"
    SUPERSEDES = "SUPERSEDES"
