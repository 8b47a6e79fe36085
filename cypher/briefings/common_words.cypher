// Shows which words are common in this backlog. Takes $id and $terms. Gives held, which has for each
// of the newest 100 items, other than $id, the terms that it holds.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, created_at, number)
WHERE i.workspace = $workspace AND i.created_at <= datetime($now) AND i.number > 0
WITH i ORDER BY i.workspace DESC, i.created_at DESC, i.number DESC LIMIT 100
WITH i WHERE i.id <> $id AND {{ shown(i) }} AND {{ within(i) }}
RETURN collect(coalesce({{ held_terms(i) }}, [])) AS held
