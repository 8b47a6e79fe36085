"""What follows from every command, worked out from its changes so that none can forget it."""
