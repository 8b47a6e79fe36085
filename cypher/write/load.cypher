// What a whole batch of commands prefetches, in one round trip. Each parameter is a list of keys for
// one `Load` (engine/prefetch.py). Every item comes with its ancestors, and one that is named
// with its orchestration and its holder.
// Keys are unwound and never tested with IN, where the planner can lose a DISTINCT.
// An index that is nearly empty needs a hint, or the planner scans it, and goes on doing so.
// It also reads the clock, and the front of the ready queue with what claiming those items needs.
// $with_text adds what the answers would otherwise read: the authors and texts of a few small items.
WITH datetime.realtime('Z') AS now
CALL (now) {
  {{ ready_items(i) }}
  RETURN collect(i) AS front
}
CALL (front) {
  CALL (front) {
    UNWIND $outgoing AS id
    MATCH (:Item {workspace: $workspace, id: id})-[{{ dependency_kinds(d) }}]->(other)
    RETURN d, other
    UNION ALL
    UNWIND coalesce($early_outgoing, []) + [i IN front | i.id] AS id
    MATCH (:Item {workspace: $workspace, id: id})-[d:BLOCKS]->(other)
    WHERE d.unblock_at IS NOT NULL
    RETURN d, other
  }
  RETURN collect({{ dependency(d) }}) AS outgoing, collect(other) AS dependents
}
// A minute's margin, since a batch that loads more has read its clock before.
CALL (now) {
  UNWIND $live_claims AS id
  MATCH (a:Actor {workspace: $workspace, id: id}) WHERE a.max_concurrent_tasks IS NOT NULL
  MATCH (i:Item {workspace: $workspace, holder_id: id})
  USING INDEX SEEK i:Item(workspace, holder_id)
  WHERE coalesce(i.claim_expires_at > now - duration('PT1M'), true)
  RETURN collect(i) AS held
}
CALL () {
  UNWIND $item AS id
  MATCH (i:Item {workspace: $workspace, id: id})
  RETURN collect(i) AS named
}
CALL (front, named, dependents, held) {
  UNWIND front + named + dependents + held AS start
  MATCH (start)-[:CHILD_OF*0..]->(i)
  WITH DISTINCT i
  RETURN collect({{ item(i) }}) AS items
}
WITH *, CASE WHEN $with_text THEN (front + named + dependents)[..200] END AS answered
RETURN items, outgoing AS dependencies, toString(now) AS now,
  [text IN [i IN coalesce(answered, []) | {{ item_text(i) }}]
    WHERE size(coalesce(text.description, '')) + size(coalesce(text.metadata, '')) < 16000] AS texts,
  COLLECT { MATCH (w:Workspace {name: $workspace}) RETURN coalesce(w.stamp, '') } AS stamps,
  [i IN front | {id: i.id, cursor: [i.rank, i.number]}] AS offered,
  COLLECT {
    UNWIND coalesce($actor, []) + [i IN named | i.holder_id]
      + [i IN coalesce(answered, []) | i.actor_id] AS id
    WITH DISTINCT id
    MATCH (a:Actor {workspace: $workspace, id: id})
    RETURN {{ actor(a) }}
  } AS actors,
  COLLECT {
    UNWIND coalesce($note, []) + COLLECT {
      UNWIND front AS i UNWIND $note_keys AS name RETURN [i.id, name]
    } AS key
    MATCH (n:Note {workspace: $workspace, item_id: key[0], current_key: key[1]})
    USING INDEX SEEK n:Note(workspace, current_key, item_id)
    RETURN {{ note_head(n) }}
  } AS notes,
  COLLECT {
    UNWIND [i IN front + named WHERE i.is_orchestrated | i.id] AS id
    MATCH (x:Orchestration {workspace: $workspace, item_id: id})
    USING INDEX SEEK x:Orchestration(workspace, item_id)
    RETURN {{ orchestration(x) }}
  } AS orchestration,
  COLLECT {
    UNWIND $receipt AS id
    MATCH (r:Receipt {workspace: $workspace, id: id})
    RETURN r {.id, .request, .results, expires_at: toString(r.expires_at)}
  } AS receipts
