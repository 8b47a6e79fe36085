"""Workseal: a gated, verified work graph for fleets of AI agents."""
