// Those of the items $ids that have unfinished work below them which no import made.
// Takes $workspace. Gives id.
UNWIND $ids AS id
MATCH (parent:Item {workspace: $workspace, id: id})
WHERE EXISTS {
  (parent)<-[:CHILD_OF*]-(i) WHERE i.trusted AND i.role <> 'TERMINAL' AND i.origin IS NULL
}
RETURN id
