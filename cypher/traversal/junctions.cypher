// Items as a walk needs them: those that $asked names, and some that lie ahead of those. $asked has,
// by id, the ways whose edges are needed whole, up to $most. The other $read_ways stop at $few.
// Takes $ways, $filter, $everything, $with_stops. Gives record: a list, as `Junction` has it.
CALL () {
  UNWIND keys($asked) AS id RETURN id
  UNION
  WITH keys($asked) AS ids
  {{ items_ahead(next) }}
  RETURN next AS id
}
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
WHERE {{ within(i) }}
RETURN [
  id, i.number, {{ walkable(i) }}, i.parent_id,
  [way IN $read_ways | CASE WHEN way IN $asked[id]
    THEN COLLECT { {{ ends(end) }} LIMIT $most }
    ELSE COLLECT { {{ ends(end) }} LIMIT $few } END],
  coalesce({{ matches(i) }}, false),
  CASE WHEN $with_stops AND i.role <> 'TERMINAL' THEN {{ unfinished(i) }} END
] AS record
