// The work that has not landed, and whose files are known: items that are held in WORK, that have a
// worker's attempt under way, or that have an open submission. Gives the fields of `Pending`.
CALL () {
  {{ held_items(i) }} AND i.role = 'WORK'
  RETURN i, null AS s
  UNION
  MATCH (a:Attempt {workspace: $workspace, is_open: true})
  USING INDEX SEEK a:Attempt(workspace, is_open)
  WHERE a.role = 'WORKER' AND a.trusted AND a.expires_at > datetime($now)
  MATCH (a)-[:ON]->(i:Item) WHERE i.role <> 'TERMINAL'
  RETURN i, null AS s
  UNION
  MATCH (s:Submission {workspace: $workspace, state: 'OPEN'})
  USING INDEX SEEK s:Submission(workspace, state)
  MATCH (s)-[:FOR]->(i)
  WHERE 'REVIEW' IN [i.role, i.paused_from] AND s.seq > coalesce(i.round_seq, 0) AND {{ shown(s) }}
  RETURN i, s
}
WITH i, head(collect(s)) AS s WHERE {{ shown(i) }} AND {{ within(i) }}
WITH i, s, s.inspected_seq AS seq
OPTIONAL MATCH (e:Event {workspace: $workspace, seq: seq}) USING INDEX SEEK e:Event(workspace, seq)
WHERE {{ shown(e) }}
WITH i, s, e, CASE WHEN e IS NULL THEN [] ELSE coalesce(s.files, []) END AS files
WITH i, s, files,
  CASE WHEN e IS NOT NULL AND size(files) = s.file_count THEN [] ELSE coalesce(i.paths, []) END AS paths
WHERE size(files) + size(paths) > 0
RETURN i.id AS item_id, s IS NOT NULL AS is_submitted, paths, files ORDER BY i.number
