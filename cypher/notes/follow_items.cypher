// Makes the notes of these items `trusted` only while their item is there and trusted, so that the
// property tells an analyst what a verified read shows. Takes $workspace, $rows of item ids.
UNWIND $rows AS id
OPTIONAL MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
WITH id, coalesce(i.trusted, false) AS is_shown
MATCH (n:Note {workspace: $workspace, item_id: id}) USING INDEX SEEK n:Note(workspace, item_id, seq)
WHERE n.seq > 0 AND {{ note_is_trusted(n) }} AND n.trusted <> is_shown
SET n.trusted = is_shown, n.shadowed = CASE WHEN NOT is_shown THEN true END
