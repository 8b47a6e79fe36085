// The node for a moment given as [item id, is entry].
head(COLLECT {
  MATCH (finish:Item {workspace: $workspace, id: this[0]})-[:ENTRY]->(entry)
  RETURN CASE WHEN this[1] THEN entry ELSE finish END
})
