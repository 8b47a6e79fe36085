// The first $size characters of each text of those $records, of kind and id, that $model has yet
// to embed. Takes $workspace, $realm.
UNWIND $records AS named
WITH named.kind AS kind, named.id AS id
{{ hit_by_id(record) }}
WITH kind, id, record WHERE record.wording IS NOT NULL AND NOT EXISTS { {{ embedding(record) }} }
RETURN kind, id, record.wording AS wording,
  [text IN [record.body, record.title, record.summary, record.description] | left(text, $size)] AS texts
