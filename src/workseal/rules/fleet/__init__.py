"""Agents, their mail, their branches and what they are told."""
