"""Calls any root field in plain GraphQL, so that a test of the server needs no typed client."""

from workseal.resolvers.api import SCHEMA

_ROOTS = {"query": SCHEMA._schema.query_type, "mutation": SCHEMA._schema.mutation_type}


def ask(client, field, selection="__typename", /, **arguments):
    """The field's value: `ask(owner, "plan", "markdown", slug="launch")`."""
    [(operation, root)] = [(name, root) for name, root in _ROOTS.items() if field in root.fields]
    declared = ", ".join(f"${name}: {root.fields[field].args[name].type}" for name in arguments)
    given = ", ".join(f"{name}: ${name}" for name in arguments)
    head = f"({declared}) {{ {field}({given})" if arguments else f"{{ {field}"
    return client.execute(f"{operation} {head} {{ {selection} }} }}", arguments)[field]


def of_item(client, item_id, field, **arguments):
    """One field of an item, with any selection: `of_item(owner, "a", "gates { id }")`."""
    [value] = ask(client, "item", field, id=item_id, **arguments).values()
    return value


def rows(client, field, selection, /, **arguments):
    return ask(client, field, f"nodes {{ {selection} }}", first=100, **arguments)["nodes"]


def listed(client, field, /, **arguments):
    """The ids in a list."""
    return [row["id"] for row in rows(client, field, "id", **arguments)]


def head(client):
    """The number of the newest event."""
    return ask(client, "workspace", "seq")["seq"]
