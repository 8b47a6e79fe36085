// Those of $ids that an operator has revoked as stolen. Gives id.
UNWIND $ids AS id
MATCH (k:LeakedKey {id: id}) USING INDEX SEEK k:LeakedKey(id)
RETURN id
