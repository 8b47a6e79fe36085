// The long fields of items. Takes $keys. Gives key and record.
// Those longer than $longest give only their length (graph/read/long_text.py).
UNWIND $keys AS key
MATCH (i:Item {workspace: $workspace, id: key})
WHERE ({{ shown(i) }} OR key IN $own) AND {{ within(i) }}
RETURN key, CASE WHEN $longest IS NULL OR {{ text_size(i) }} <= $longest THEN {{ item_text(i) }}
  ELSE {text: {{ text_size(i) }}} END AS record
