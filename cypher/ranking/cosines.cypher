// The cosine with $vector of each of $hits, of kind and id, that has an embedding.
// Takes $realm, $model.
UNWIND $hits AS chosen
WITH chosen.kind AS kind, chosen.id AS id
{{ hit_by_id(hit) }}
{{ embedding(hit) }}
RETURN kind, id, {{ cosine(e) }} AS cosine
