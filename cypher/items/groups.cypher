// The workspace's items that pass $filter, counted in groups.
MATCH (i:Item) WHERE i.workspace = $workspace AND i.id IS NOT NULL AND {{ matches(i) }}
{{ groups(i) }}
