// Sets the properties by which items or notes are searched.
// Takes $workspace, $kind, and $rows of id and properties.
UNWIND $rows AS row
WITH row, $kind AS kind, row.id AS id
{{ hit_by_id(record) }}
SET record += row.properties
