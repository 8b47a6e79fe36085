// The hits of ranking/by_meaning, from every embedding of the workspace and without the index.
MATCH (e:Embedding) USING INDEX SEEK e:Embedding(realm, kind, id)
WHERE e.realm = $realm AND e.kind IN ['ITEM', 'NOTE'] AND e.id >= ''
{{ best_by_meaning(hit) }}
RETURN {{ candidate(hit) }}
