"""What the configuration says of code, for those who check and land it."""

from workseal.rules.config import code
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output


@output
class CheckDefinition:
    """A command that a commit must pass."""

    name: str = doc("Its key under `checks`.")
    setup: str | None = doc("Run first, with the network.")
    run: str = doc("A shell command, run at the top of a fresh checkout.")
    report: str | None = doc("`junit` if it writes a report to $WORKSEAL_REPORT.")
    timeout_seconds: int = doc("How long it may take.")
    network: bool = doc("Whether `run` may use the network.")
    digest: str = doc("Of all this and `protected`. A result counts only under the same one.")

    @field(bool)
    @staticmethod
    def is_for_all(root: code.CheckDefinition, info: Info) -> bool:
        """Whether every commit must pass it, and not only those of some schema or trait."""
        settings = reader(info).view.workspace.config.code
        return settings is not None and root.name in settings.for_all.checks


@output
class CodeSettings:
    """The configuration's `code` and `checks`, with their defaults."""

    target: str = doc("The branch that work lands on.")
    remote: str | None = doc("The remote to fetch from and push to.")
    protected: list[str] = doc("The tests' paths, as patterns of .gitignore.")

    @field(int)
    @staticmethod
    def reviews(root: code.CodeSettings) -> int:
        """The approvals that every commit needs."""
        return root.for_all.reviews.count

    @field(list[CheckDefinition])
    @staticmethod
    def checks(root: code.CodeSettings) -> list[code.CheckDefinition]:
        """All that are defined."""
        return list(root.checks.values())
