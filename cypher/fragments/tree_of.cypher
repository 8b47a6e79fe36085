// Binds the item `owner` and each item below it, with its `id`.
MATCH (:Item {workspace: $workspace, id: owner})<-[:CHILD_OF*0..]-(this)
WITH DISTINCT this
WITH this, this.id AS id
