"""What another tool's file may add or change."""
