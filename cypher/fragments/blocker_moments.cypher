// For a row of from_id and to_id, binds the blocker's `finish` and the `entry` that waits for it.
MATCH (finish:Finish {workspace: $workspace, id: this.from_id})
USING INDEX SEEK finish:Finish(workspace, id)
MATCH (waiting:Finish {workspace: $workspace, id: this.to_id})-[:ENTRY]->(entry)
USING INDEX SEEK waiting:Finish(workspace, id)
