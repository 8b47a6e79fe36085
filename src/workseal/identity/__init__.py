"""Keys, DIDs, proofs and verdicts."""
