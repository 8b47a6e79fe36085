// Gives the `memories` that are pinned, kept for an item of `line`, or learnt on an item that has one
// of these ids. If $has_paths, `with_paths` has the id and paths of each memory that has any.
CALL (line, this) {
  MATCH (m:Memory) USING INDEX SEEK m:Memory(workspace, pinned_seq)
  WHERE m.workspace = $workspace AND m.pinned_seq > 0
  RETURN m
  UNION
  UNWIND line AS id
  MATCH (m:Memory {workspace: $workspace, under: id}) USING INDEX SEEK m:Memory(workspace, under)
  RETURN m
  UNION
  UNWIND this AS id
  MATCH (m:Memory {workspace: $workspace, learnt_on: id})
  USING INDEX SEEK m:Memory(workspace, learnt_on)
  RETURN m
  UNION
  UNWIND CASE WHEN $has_paths THEN [$workspace] ELSE [] END AS name
  MATCH (m:Memory) USING INDEX SEEK m:Memory(workspace, seq)
  WHERE m.workspace = name AND m.seq > 0 AND m.paths <> []
  RETURN m
}
WITH m WHERE {{ memory_in_force(m) }} AND {{ memory_fits(m) }} AND {{ memory_shown(m) }}
  AND {{ memory_applies(m) }}
WITH m, coalesce(m.pinned_seq IS NOT NULL OR m.under IS NOT NULL OR m.learnt_on IN this, false) AS is_near
ORDER BY m.pinned_seq IS NULL, m.seq DESC
RETURN collect(CASE WHEN is_near THEN m END)[..50] AS memories,
  collect(CASE WHEN $has_paths AND m.paths <> [] THEN m {.id, .paths} END) AS with_paths
