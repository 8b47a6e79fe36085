// How many of the workspace's items pass $filter. Gives total, withheld.
MATCH (i:Item) WHERE i.workspace = $workspace AND i.id IS NOT NULL AND {{ matches(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
