"""The whole schema. `schema/schema.graphql` is printed from it."""

import strawberry
from strawberry.schema.config import StrawberryConfig
from strawberry.tools import create_type

# Importing a module declares its root fields.
from workseal.resolvers import (  # noqa: F401
    actors,
    claims,
    delegation,
    dependencies,
    events,
    gates,
    imports,
    items,
    leases,
    moves,
    notes,
    plans,
    reviews,
    revocation,
    search,
    stalls,
    stashes,
    workspaces,
)
from workseal.resolvers.roots import MUTATIONS, QUERIES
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
    config=StrawberryConfig(scalar_map=SCALARS),
)
