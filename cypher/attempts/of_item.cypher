// As attempts/all, for each item in $owners.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (a:Attempt {workspace: $workspace, item_id: owner})
  USING INDEX SEEK a:Attempt(workspace, item_id)
  WHERE {{ attempt_matches(a) }} AND {{ shown(a) }}
  WITH a WHERE a.seq < $after[0]
  RETURN a ORDER BY a.seq DESC LIMIT $limit
}
RETURN owner, {{ attempt(a) }} AS record, [a.seq] AS cursor
