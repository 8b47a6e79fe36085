// Records keys that an operator has revoked as stolen, each with the earliest time given for that.
// They belong to no workspace. Takes $rows of id and at.
UNWIND $rows AS row
MERGE (k:LeakedKey {id: row.id})
SET k.compromised_at = CASE WHEN k.compromised_at < datetime(row.at) THEN k.compromised_at
                            ELSE datetime(row.at) END
