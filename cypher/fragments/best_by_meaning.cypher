// Of embeddings `e` that come nearest first, each with its `score`, gives the first $limit whose
// records are wanted.
WITH e.kind AS kind, e.id AS id, e.wording AS wording, score
{{ hit_by_id(this) }}
WITH this, score
WHERE this.wording = wording AND split(this.realm, ' ')[1] IN $kinds
{{ findable(this) }}
WITH this, score, i WHERE {{ is_wanted(this) }}
WITH this, score, i LIMIT $limit
