// A workspace and the caller's enrolment in it, for a read.
// Takes $workspace, $known, $actor_id. Gives workspace and actor, or no row.
MATCH (w:Workspace {name: $workspace})
OPTIONAL MATCH (a:Actor {workspace: $workspace, id: $actor_id})
RETURN {{ workspace(w) }} AS workspace, {{ actor(a) }} AS actor
