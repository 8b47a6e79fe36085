// Binds the attempts that were briefed with the note or memory $note_id, or else with one that an
// event of $actor_ids wrote or endorsed, from $since on.
CALL () {
  WITH $note_id AS id WHERE id IS NOT NULL
  RETURN id
  UNION
  {{ events_since(e) }} AND e.kind = 'note.written'
  UNWIND ['n-', 'm-'] AS prefix
  RETURN prefix + toString(e.seq) AS id
  UNION
  {{ events_since(e) }} AND e.kind = 'records.endorsed'
  UNWIND split(e.facts, '"') AS id
  RETURN id
}
MATCH (n:Note {workspace: $workspace, id: id}) USING INDEX SEEK n:Note(workspace, id)
MATCH (n)<-[:BRIEFED_WITH]-(this)
WITH DISTINCT this
WHERE {{ item_id_within(this) }}
