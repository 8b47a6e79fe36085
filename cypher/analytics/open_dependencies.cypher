// Up to 50 dependencies between unfinished items, to see as a graph.
MATCH (blocker:Item {workspace: $workspace})-[edge:BLOCKS]->(waiting:Item)
WHERE blocker.id IS NOT NULL AND blocker.trusted AND edge.trusted AND waiting.trusted
  AND blocker.role <> 'TERMINAL' AND waiting.role <> 'TERMINAL'
RETURN blocker, edge, waiting LIMIT 50
