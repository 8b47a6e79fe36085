"""The whole schema. `schema/schema.graphql` is printed from it."""

import strawberry
from strawberry.schema.config import StrawberryConfig
from strawberry.tools import create_type

# Importing a module declares its root fields.
from workseal.resolvers import (  # noqa: F401
    actors,
    agents,
    analytics,
    assignments,
    attempts,
    claims,
    code,
    dependencies,
    digests,
    events,
    gates,
    imports,
    insight,
    invitations,
    items,
    leases,
    mail,
    memories,
    moves,
    needs,
    notes,
    orchestration,
    pauses,
    plans,
    redaction,
    reviews,
    revocation,
    search,
    stalls,
    subscriptions,
    task_states,
    walks,
    workspaces,
)
from workseal.resolvers.roots import MUTATIONS, QUERIES, SUBSCRIPTIONS
from workseal.schema.scalars import SCALARS

SCHEMA = strawberry.Schema(
    query=create_type(
        "Query", QUERIES, description="Reads. By default they show only what is verified."
    ),
    mutation=create_type(
        "Mutation",
        MUTATIONS,
        description="Writes. Each field is all or nothing, and a refusal is an error that lists "
        "every reason in `extensions.obstacles`.",
    ),
    subscription=create_type(
        "Subscription",
        SUBSCRIPTIONS,
        description="Live reads, over a WebSocket that speaks graphql-transport-ws.",
    ),
    config=StrawberryConfig(scalar_map=SCALARS),
)
