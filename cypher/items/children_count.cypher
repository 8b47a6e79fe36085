// The counts for items/children.
UNWIND $owners AS owner
MATCH (:Item {workspace: $workspace, id: owner})<-[:CHILD_OF]-(i)
WITH owner, {{ shown(i) }} AS shown
RETURN owner, {{ counts(shown) }}
