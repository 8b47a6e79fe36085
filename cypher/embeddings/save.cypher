// Stores the embeddings of the records whose text is still the same. It takes the write lock, or
// an embedding could appear just after its text was redacted. A text that the model can't read has
// no vector. Takes $workspace, $realm, $model, and $rows of kind, id, wording and vector.
MATCH (w:Workspace {name: $workspace})
SET w.lock = true
WITH w WHERE w.restore IS NULL
UNWIND $rows AS row
WITH row, row.kind AS kind, row.id AS id
{{ hit_by_id(record) }}
WITH row, kind, id WHERE record.wording = row.wording
MERGE (e:Embedding {realm: $realm, kind: kind, id: id})
SET e.model = $model, e.wording = row.wording, e.vector = null
WITH e, row WHERE row.vector IS NOT NULL
CALL db.create.setNodeVectorProperty(e, 'vector', row.vector)
