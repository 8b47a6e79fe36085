"""Every node and edge of one workspace, with all their properties."""

_DESCRIBED = """
RETURN elementId(n) AS id, labels(n), properties(n),
  COLLECT { MATCH (n)-[r]->(m) RETURN [type(r), properties(r), elementId(m)] ORDER BY elementId(r) }
ORDER BY id
"""

BY_SCAN = f"MATCH (n) WHERE n.workspace = $name OR (n:Workspace AND n.name = $name) {_DESCRIBED}"


def by_keys(bolt):
    """A query for the same rows, whose cost doesn't grow with the other tests' workspaces.

    It starts from each label that has a key in a workspace, and adds what those nodes point to,
    and the parts that are `OF` them.
    """
    keys = bolt("SHOW CONSTRAINTS YIELD labelsOrTypes, properties")
    seeks = ["MATCH (k:Workspace {name: $name}) RETURN k"] + [
        f"MATCH (k:{label}) USING INDEX SEEK k:{label}({', '.join(key)}) WHERE k.workspace = $name"
        f"{''.join(f' AND k.{part} IS NOT NULL' for part in key[1:])} RETURN k"
        for [label], key in keys
        if key[0] == "workspace"
    ]
    keyed = " UNION ".join(seeks)
    near = "MATCH (k)-[*0..1]->(n) RETURN n UNION MATCH (k)<-[:OF]-(n) RETURN n"
    return f"CALL () {{ {keyed} }} CALL (k) {{ {near} }} WITH DISTINCT n {_DESCRIBED}"


def without_spent_proofs(rows):
    """A refusal spends its proof too, and that save leaves a new stamp on the workspace."""
    kept = [row for row in rows if row[1] != ["Receipt"] or row[2]["results"] != "{}"]
    for _, labels, properties, _ in kept:
        if labels == ["Workspace"]:
            properties.pop("stamp", None)
    return kept
