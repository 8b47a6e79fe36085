// Sets the lanes of items. Takes $workspace, and $rows of id and lane.
UNWIND $rows AS row
MATCH (i:Item {workspace: $workspace, id: row.id}) USING INDEX SEEK i:Item(workspace, id)
SET i.lane = row.lane
