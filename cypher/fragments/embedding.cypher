// Binds the embedding `e` of an item or a note, if $model made one of its present text.
MATCH (e:Embedding {realm: $realm, kind: CASE WHEN this:Note THEN 'NOTE' ELSE 'ITEM' END, id: this.id})
USING INDEX SEEK e:Embedding(realm, kind, id)
WHERE e.model = $model AND e.wording = this.wording
