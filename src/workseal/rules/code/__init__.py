"""Proof of work: submissions, checks, review decisions and landings, each bound to a commit."""
