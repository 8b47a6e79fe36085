"""Workspaces."""

from workseal.rules.trust.attribution import Trust
from workseal.schema.declare import doc, output
from workseal.schema.scalars import Seq


@output
class Workspace:
    """One work graph, with its own actors, log and configuration."""

    name: str = doc("It is served at /graphql/NAME.")
    seq: Seq = doc("The newest event.")
    default_trust: Trust = doc("The trust level of a read that names none.")
    config_text: str | None = doc("The YAML last given to `configure`.", name="config")
    config_fingerprint: str | None = doc("Its SHA-256, for `configure(ifFingerprint:)`.")
