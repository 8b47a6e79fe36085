// Of a workspace's embeddings `e`, binds the records of the $limit nearest that are wanted, each
// with its cosine as `score`.
WITH e, CASE WHEN e.model = $model THEN {{ cosine(e) }} END AS score
WHERE score >= $least
WITH e.kind AS kind, e.id AS id, e.wording AS wording, score ORDER BY score DESC
{{ hit_by_id(this) }}
WITH this, score WHERE this.wording = wording AND split(this.realm, ' ')[1] IN $kinds
{{ findable(this) }}
WITH this, score, i WHERE {{ is_wanted(this) }}
WITH this, score, i LIMIT $limit
