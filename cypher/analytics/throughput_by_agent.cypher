// How many of the items that are done each actor worked on, with its delegates. An item that nobody
// held or submitted counts for whoever completed it, unless its children did the work.
MATCH (i:Item {workspace: $workspace, role: 'TERMINAL'})
WHERE i.number > 0 AND i.trusted AND i.outcome = 'DONE'
MATCH (move:Event {workspace: $workspace, seq: i.moved_seq}) WHERE move.trusted
MATCH (mover:Actor {workspace: $workspace, id: move.actor_id})
UNWIND CASE
  WHEN i.workers IS NOT NULL THEN i.workers
  WHEN i.done_children IS NULL AND move.caused_by IS NULL
  THEN [coalesce(last(mover.lineage), mover.id)]
END AS worker_id
MATCH (a:Actor {workspace: $workspace, id: worker_id})
RETURN a.name AS actor, count(*) AS completed
ORDER BY completed DESC, actor
