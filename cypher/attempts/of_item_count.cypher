// The counts for attempts/of_item.
UNWIND $owners AS owner
MATCH (a:Attempt {workspace: $workspace, item_id: owner})
USING INDEX SEEK a:Attempt(workspace, item_id)
WHERE {{ attempt_matches(a) }}
WITH owner, {{ shown(a) }} AS shown
RETURN owner, {{ counts(shown) }}
