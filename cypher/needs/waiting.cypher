// The items that may wait for an approval or have a conflict, among which the rules find those that
// do. Gives id, shown, has_attempts, why a merge failed, and the event of its conflict, or null.
CALL () {
  UNWIND ['WORK', 'REVIEW'] AS role
  MATCH (i:Item) USING INDEX SEEK i:Item(workspace, role, number)
  WHERE i.workspace = $workspace AND i.role = role AND i.number > 0
    AND (i.role = 'REVIEW' OR i.gates > 0 OR i.merge_status = 'CONFLICT')
  RETURN i
  UNION
  MATCH (gate:Gate {workspace: $workspace, before: 'START'})
  USING INDEX SEEK gate:Gate(workspace, before)
  WHERE gate.kind = 'APPROVAL' AND size(gate.pass_seqs) < gate.needed
  MATCH (gate)-[:GUARDS]->(i) WHERE i.role = 'QUEUE'
  RETURN i
}
WITH i, i.id AS id WHERE {{ within(i) }}
OPTIONAL CALL (i, id) {
  UNWIND CASE i.merge_status WHEN 'CONFLICT' THEN [id] ELSE [] END AS key
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > 0
    AND e.kind STARTS WITH 'orchestration.' AND e.text CONTAINS '"mergeStatus":"CONFLICT"'
  RETURN e ORDER BY e.seq DESC LIMIT 1
}
RETURN id, {{ shown(i) }} AS shown, CASE WHEN {{ shown(e) }} THEN {{ event(e) }} END AS conflict,
  head([(i)<-[:OF]-(x:Orchestration) | x.merge_failure_reason]) AS why,
  EXISTS {
    MATCH (a:Attempt {workspace: $workspace, item_id: id})
    USING INDEX SEEK a:Attempt(workspace, item_id)
  } AS has_attempts
