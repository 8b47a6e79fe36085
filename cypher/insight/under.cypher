// The unfinished items below $root, and with $with_root that item too. Gives items.
MATCH (root:Item {workspace: $workspace, id: $root})<-[:CHILD_OF*0..]-(i)
WITH DISTINCT root, i WHERE i.role <> 'TERMINAL' AND ($with_root OR i <> root)
RETURN collect({{ unfinished(i) }}) AS items
