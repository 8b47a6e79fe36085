// What commands load for delegation, review, withdrawal and undeleting.
RETURN
  COLLECT {
    UNWIND $workers_below AS id
    MATCH (root:Item {workspace: $workspace, id: id}) USING INDEX SEEK root:Item(workspace, id)
    RETURN [id, COLLECT {
      MATCH (root)<-[:CHILD_OF*]-(below)
      WITH DISTINCT below
      UNWIND {{ workers(below) }} AS party
      RETURN DISTINCT party
    }]
  } AS workers_below,
  COLLECT {
    UNWIND $sponsored AS id
    MATCH (a:Actor {workspace: $workspace, sponsor_id: id})
    USING INDEX SEEK a:Actor(workspace, sponsor_id)
    RETURN {{ actor(a) }} ORDER BY a.seq
  } + COLLECT {
    // A minute's margin, since the batch has read its clock before.
    UNWIND $live_sponsored AS id
    MATCH (a:Actor {workspace: $workspace, sponsor_id: id})
    USING INDEX SEEK a:Actor(workspace, sponsor_id, expires_at)
    WHERE a.expires_at > datetime() - duration('PT1M')
    RETURN {{ actor(a) }} ORDER BY a.seq
  } AS actors,
  COLLECT {
    UNWIND $open_claims AS id
    MATCH (held:Item {workspace: $workspace, holder_id: id})
    USING INDEX SEEK held:Item(workspace, holder_id)
    MATCH (held)-[:CHILD_OF*0..]->(i)
    WITH DISTINCT i
    RETURN {{ item(i) }}
  } AS items,
  COLLECT {
    UNWIND $note_by_id AS id
    MATCH (n:Note {workspace: $workspace, id: id}) USING INDEX SEEK n:Note(workspace, id)
    RETURN {{ note(n) }}
  } + COLLECT {
    UNWIND $versions AS slot
    MATCH (n:Note {workspace: $workspace, item_id: slot[0]})
    USING INDEX SEEK n:Note(workspace, item_id, seq)
    WHERE n.seq > 0 AND n.key = slot[1]
    RETURN {{ note(n) }}
  } + COLLECT {
    UNWIND $tombstone AS key
    MATCH (n:Note {workspace: $workspace, item_id: key[0], tombstone: key[1]})
    USING INDEX SEEK n:Note(workspace, item_id, tombstone)
    RETURN {{ note(n) }}
  } AS whole_notes,
  COLLECT {
    UNWIND $event AS seq
    MATCH (e:Event {workspace: $workspace, seq: seq}) USING INDEX SEEK e:Event(workspace, seq)
    RETURN {{ event(e) }}
  } + COLLECT {
    UNWIND $history AS id
    MATCH (e:Event {workspace: $workspace, item_id: id})
    USING INDEX SEEK e:Event(workspace, item_id, seq)
    WHERE e.seq > 0 AND e.kind IN $history_kinds
    RETURN {{ event(e) }}
  } + COLLECT {
    UNWIND $removals AS id
    MATCH (e:Event {workspace: $workspace, from_id: id}) USING INDEX SEEK e:Event(workspace, from_id)
    RETURN {{ event(e) }}
  } AS events
