"""The errors that this package raises."""

from workseal.client import WorksealError


class RepositoryError(WorksealError):
    """Git, the repository or the sandbox can't do what was asked. The message says what to do."""


class TargetMoved(RepositoryError):
    """Someone else moved the target branch while a tip was being tested."""


class Interrupted(WorksealError):
    """The caller asked for the work to stop."""
