// What a briefing may bring for where its item lies. $line has the ids of the item and its
// ancestors. Takes $approval and $has_paths too. Gives:
//   notes, the newest on the work up to four steps upstream, following 50 blockers at each step;
//   memories, those pinned, kept for the subtree, or learnt on the item or upstream;
//   with_paths, the id and paths of each that has any; and any_memory.
WITH COLLECT {
  UNWIND $line AS id
  MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
  RETURN i
} AS line
WITH {{ blockers_of(line) }} AS first
WITH first, {{ blockers_of(first) }} AS second
WITH first, second, {{ blockers_of(second) }} AS third
WITH first, second + third + {{ blockers_of(third) }} AS further
WITH [i IN first + further | i.id] + $line[..1] AS near, COLLECT {
  UNWIND further AS i
  WITH DISTINCT i, i.id AS owner, 0 AS since
  {{ notes_on(n) }}
  WITH i, n WHERE {{ note_shown(n) }} AND NOT n.is_blank
  WITH n ORDER BY n.key IS NULL, n.seq DESC LIMIT 50
  RETURN {{ note(n) }}
} AS notes
CALL (near) {
  CALL (near) {
    MATCH (m:Memory) USING INDEX SEEK m:Memory(workspace, pinned_seq)
    WHERE m.workspace = $workspace AND m.pinned_seq > 0
    RETURN m
    UNION
    UNWIND $line AS id
    MATCH (m:Memory {workspace: $workspace, under: id}) USING INDEX SEEK m:Memory(workspace, under)
    RETURN m
    UNION
    UNWIND near AS id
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
  WITH m, coalesce(m.pinned_seq IS NOT NULL OR m.under IN $line OR m.learnt_on IN near, false) AS is_near
  ORDER BY m.pinned_seq IS NULL, m.seq DESC
  RETURN collect(CASE WHEN is_near THEN m END)[..50] AS memories,
    collect(CASE WHEN $has_paths AND m.paths <> [] THEN m {.id, .paths} END) AS with_paths
}
RETURN notes, [m IN memories | {{ note(m) }}] AS memories, with_paths,
  EXISTS { {{ memories(m) }} } AS any_memory
