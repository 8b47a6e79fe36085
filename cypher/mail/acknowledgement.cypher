// The first trusted acknowledgement of each of these events. Takes $keys. Gives key and record.
UNWIND $keys AS key
MATCH (sent:Event {workspace: $workspace, seq: key}) USING INDEX SEEK sent:Event(workspace, seq)
CALL (sent) {
  MATCH (sent)<-[:ACKNOWLEDGES]-(e) WHERE e.trusted
  RETURN e ORDER BY e.seq LIMIT 1
}
RETURN key, {{ event(e) }} AS record
