// Each item's records of one kind of code, oldest first. Takes $keys. Gives key and record, a list.
UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (x:<label> {workspace: $workspace, item_id: key})
  USING INDEX SEEK x:<label>(workspace, item_id)
  WHERE {{ shown(x) }}
  WITH x ORDER BY x.seq
  RETURN {{ <name>(x) }}
} AS record
