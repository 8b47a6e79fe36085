"""What a command needs if it may be too large for one transaction."""
