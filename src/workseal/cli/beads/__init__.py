"""The commands that agents know from Beads. Each goes through the same gates as any other."""
