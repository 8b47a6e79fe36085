// What a briefing may bring to the item $id from elsewhere. It is one query, to save round trips.
// Takes $approval and $searches too. Gives:
//   line, the ids of the item and its ancestors;
//   notes, the newest on the work up to four steps upstream, following 50 blockers at each step;
//   found, for each search, its `held` and the `records` that hold enough;
//   memories, with_paths and held_by_items, as their fragments say; and any_memory.
MATCH (own:Item {workspace: $workspace, id: $id}) USING INDEX SEEK own:Item(workspace, id)
{{ line_above(own) }}
WITH [own] + [i IN above WHERE {{ shown(i) }}] AS items
WITH [i IN items | i.id] AS line, {{ blockers_of(items) }} AS first
WITH line, first, {{ blockers_of(first) }} AS second
WITH line, first, second, {{ blockers_of(second) }} AS third
WITH line, first, second + third + {{ blockers_of(third) }} AS further
WITH line, [i IN first + further | i.id] + $id AS near, COLLECT {
  UNWIND further AS i
  WITH DISTINCT i, i.id AS owner, 0 AS since
  {{ notes_on(n) }}
  WITH i, n WHERE {{ note_shown(n) }} AND NOT n.is_blank
  WITH n ORDER BY n.key IS NULL, n.seq DESC LIMIT 50
  RETURN {{ note(n) }}
} AS notes
CALL (line, near) {
  {{ memories_near(near) }}
}
CALL (line) {
  UNWIND $searches AS search
  CALL (search, line) {
    {{ lesson_hits(search) }}
  }
  RETURN collect({held: held, enough: enough}) AS found
}
CALL (found) {
  UNWIND found AS each
  UNWIND each.enough AS pair
  UNWIND pair[1] AS term
  WITH collect(DISTINCT term) AS shared WHERE shared <> []
  {{ held_by_newest(shared) }}
}
RETURN line, notes, [m IN memories | {{ note(m) }}] AS memories, with_paths, held_by_items,
  [each IN found | {
    held: each.held, records: [hit IN [pair IN each.enough | pair[0]] | {{ note(hit) }}]
  }] AS found,
  EXISTS { {{ memories(m) }} } AS any_memory
