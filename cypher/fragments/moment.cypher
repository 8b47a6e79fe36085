// The node for a moment given as [item id, is entry].
head(COLLECT {
  MATCH (finish:Finish {workspace: $workspace, id: this[0]})-[:ENTRY]->(entry)
  USING INDEX SEEK finish:Finish(workspace, id)
  RETURN CASE WHEN this[1] THEN entry ELSE finish END
})
