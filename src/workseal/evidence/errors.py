"""The error that this package raises."""


class EvidenceError(ValueError):
    """A report, a statement or an envelope is unusable. The message names the cause."""
