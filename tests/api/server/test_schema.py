"""The schema is printed from the code, described throughout, and only grows."""

from graphql import build_schema, find_breaking_changes, is_introspection_type
from support.folders import ROOT

from workseal.resolvers.api import SCHEMA


def test_the_printed_schema_is_that_of_the_code():
    printed = (ROOT / "schema" / "schema.graphql").read_text()

    assert printed == f"{SCHEMA}\n", "Run scripts/print-schema."


def test_every_type_and_field_has_a_description():
    types = [t for t in build_schema(str(SCHEMA)).type_map.values() if not is_introspection_type(t)]
    parts = {kind.name: kind for kind in types} | {
        f"{kind.name}.{name}": field
        for kind in types
        for name, field in getattr(kind, "fields", {}).items()
    }

    assert {"Item.title", "ItemInput.title", "Role"} < set(parts)
    assert [name for name, part in parts.items() if not (part.description or "").strip()] == []


def test_nothing_breaks_a_client_of_the_last_release():
    released = (ROOT / "tests" / "released" / "schema.graphql").read_text()

    changes = find_breaking_changes(build_schema(released), build_schema(str(SCHEMA)))

    assert [change.description for change in changes] == []
