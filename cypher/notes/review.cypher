// Gives each review its REVIEWED edge, or makes that edge as `trusted` as its event now is.
// Takes $workspace, $rows of seq, note_id and decision.
UNWIND $rows AS row
MATCH (e:Event {workspace: $workspace, seq: row.seq}) USING INDEX SEEK e:Event(workspace, seq)
WITH row, e.actor_id AS actor_id, e.at AS at, e.trusted AS trusted
MATCH (a:Actor {workspace: $workspace, id: actor_id}) USING INDEX SEEK a:Actor(workspace, id)
MATCH (n:Note {workspace: $workspace, id: row.note_id}) USING INDEX SEEK n:Note(workspace, id)
MERGE (a)-[review:REVIEWED {seq: row.seq}]->(n)
SET review.decision = row.decision, review.at = at, review.trusted = trusted
