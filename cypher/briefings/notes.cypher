// The current notes of each group of items: the keyed first, and then the newest.
// Takes $groups, $limit. Gives group, total, withheld, and records up to the limit.
UNWIND $groups AS group
CALL (group) {
  UNWIND group AS owner
  WITH owner, 0 AS since
  MATCH (i:Item {workspace: $workspace, id: owner})
  {{ notes_on(n) }}
  WITH n, {{ note_shown(n) }} AS shown ORDER BY n.key IS NULL, n.seq DESC
  RETURN {{ counts(shown) }}, collect(CASE WHEN shown THEN n END)[..$limit] AS first
}
RETURN group, total, withheld, [n IN first | {{ note(n) }}] AS records
