// How many items are in each role, with the finished by outcome.
MATCH (i:Item {workspace: $workspace}) WHERE i.id IS NOT NULL AND i.trusted
RETURN coalesce(i.outcome, i.role) AS role, count(*) AS items
ORDER BY items DESC, role
