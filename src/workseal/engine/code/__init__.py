"""The commands that submit, check, review and land code."""
