// The first $size characters of each text of those $records, of kind and id, that $model has yet
// to embed. Takes $workspace, $realm.
UNWIND $records AS named
WITH named.kind AS kind, named.id AS id
{{ hit_by_id(record) }}
{{ embedding(record) }}
WITH kind, id, record WHERE e IS NULL AND record.wording IS NOT NULL
RETURN kind, id, record.wording AS wording,
  [text IN [record.body, record.title, record.summary, record.description] | left(text, $size)] AS texts
