// The submissions that pin each commit or landed as it, oldest first. Takes $keys. Gives key and
// record, a list.
UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (c:Commit {workspace: $workspace, id: key}) USING INDEX SEEK c:Commit(workspace, id)
  MATCH (c)<-[:PINS|MERGED_AS]-(s)-[:FOR]->(i)
  WHERE {{ shown(s) }} AND {{ shown(i) }} AND {{ within(i) }}
  WITH DISTINCT s ORDER BY s.seq
  RETURN {{ submission(s) }}
} AS record
