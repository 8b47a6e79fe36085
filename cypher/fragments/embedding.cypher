// Binds the embedding `e` of an item or a note, if $model made one of its present text.
WITH *, CASE WHEN this:Note THEN 'NOTE' ELSE 'ITEM' END AS its_kind, this.id AS its_id
OPTIONAL MATCH (e:Embedding {realm: $realm, kind: its_kind, id: its_id})
USING INDEX SEEK e:Embedding(realm, kind, id)
WHERE e.model = $model AND e.wording = this.wording
