// The unfinished, verified items, grouped by what picks their workflow. Takes $workspace, $limit.
// Gives type, tags, traits, count, and up to $limit ids, of the furthest advanced first.
UNWIND ['REVIEW', 'WORK', 'BLOCKED', 'QUEUE'] AS role
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, role, number)
WHERE i.workspace = $workspace AND i.role = role AND i.number > 0 AND i.trusted
WITH i.type AS type, i.tags AS tags, i.traits AS traits, collect(i.id) AS ids
RETURN type, tags, traits, size(ids) AS count, ids[..$limit] AS ids
