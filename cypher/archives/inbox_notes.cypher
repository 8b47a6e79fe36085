// The inbox notes of the items $ids. Takes $workspace. Gives seq.
UNWIND $ids AS id
MATCH (sent:InboxNote {workspace: $workspace, item_id: id})
USING INDEX SEEK sent:InboxNote(workspace, item_id, seq)
WHERE sent.seq > 0
RETURN sent.seq AS seq
