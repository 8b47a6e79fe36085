"""Why a file can't be imported."""


class UnreadableFile(Exception):
    """A file can't be imported. The message names the place and the cause."""


class BadRecord(UnreadableFile):
    """One record is at fault, so the rest could be read without it."""

    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")
        self.where = where
        self.problem = problem
