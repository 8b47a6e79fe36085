"""Memories: lessons for whoever needs them later, and how a briefing chooses among them."""
