"""Workspaces."""

from workseal.rules import workspaces
from workseal.rules.config import code as settings
from workseal.rules.large_changes import ProgressKind
from workseal.rules.trust.attribution import Trust
from workseal.schema.code_settings import CodeSettings
from workseal.schema.declare import doc, field, output
from workseal.schema.scalars import Seq


@output
class Workspace:
    """One work graph, with its own actors, log and configuration."""

    name: str = doc("It is served at /graphql/NAME.")
    seq: Seq = doc("The newest event.")
    default_trust: Trust = doc("The trust level of a read that names none.")
    config_text: str | None = doc("The YAML last given to `configure`.", name="config")
    config_fingerprint: str | None = doc("Its SHA-256, for `configure(ifFingerprint:)`.")

    @field(CodeSettings | None)
    @staticmethod
    def code(root: workspaces.Workspace) -> settings.CodeSettings | None:
        """Where work lands, and its checks. Null if the configuration has no `code`."""
        return root.config.code


@output
class Progress:
    """How far a long piece of work has come."""

    kind: ProgressKind = doc("What it is.")
    done: int = doc("Records written so far, or for an export, read.")
    total: int | None = doc("How many there are. It can grow, and for an export it isn't known.")
