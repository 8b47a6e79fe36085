"""Who wrote a record."""

from datetime import datetime

from workseal.graph.read import lookups
from workseal.rules.trust import actors, attribution
from workseal.rules.trust.attribution import Binding, Verdict
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.schema.readers import Soon
from workseal.schema.scalars import Seq


@output
class Attribution:
    """Who wrote a record, and what the server made of that claim."""

    @field(refs.Actor | None)
    @staticmethod
    def actor(root: attribution.Attribution, info: Info) -> Soon[actors.Actor | None]:
        """The author. Null unless the verdict is VERIFIED."""
        return reader(info).at_once(lookups.ACTOR, root.actor_id)

    claimed_name: str | None = doc("The name that an unverified author gave. It proves nothing.")
    verdict: Verdict = doc("What the server made of the author's proof.")
    reason: str | None = doc("Why the verdict is not VERIFIED.")
    verifier: str | None = doc("What checked it, such as did:key.")
    binding: Binding | None = doc("What the proof covered.")
    seq: Seq = doc("The event that wrote the record.")
    at: datetime = doc("When that event was logged.")
    stale_key_seconds: int | None = doc(
        "Set when the key came from a cache that could not be refreshed."
    )
    withdrawn: bool = doc("Whether its author's key was later found to have been stolen by then.")

    @field(refs.Actor | None)
    @staticmethod
    def endorsed_by(root: attribution.Attribution, info: Info) -> Soon[actors.Actor | None]:
        """The maintainer who vouched for it, so that it counts as verified whatever its verdict."""
        return reader(info).at_once(lookups.ACTOR, root.endorsed_by)
