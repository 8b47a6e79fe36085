// The long fields of items. Takes $keys. Gives key and record.
UNWIND $keys AS key
MATCH (i:Item {workspace: $workspace, id: key})
WHERE ({{ shown(i) }} OR key IN $own) AND {{ within(i) }}
RETURN key, {{ item_text(i) }} AS record
