// The counts for notes/under.
UNWIND $owners AS owner
CALL (owner) {
  {{ tree_of(i) }}
  MATCH (n:Note) USING INDEX SEEK n:Note(workspace, item_id, seq)
  WHERE n.item_id = id AND {{ note_matches(n) }}
  RETURN {{ note_shown(n) }} AS shown
}
RETURN owner, {{ counts(shown) }}
