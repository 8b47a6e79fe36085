// Items from a file that gave no creation times, which have the time of their import instead.
// Takes $workspace, $times and $titles. Gives the id of each that has one of the titles.
UNWIND $times AS time
MATCH (i:Item {workspace: $workspace, created_at: datetime(time)})
USING INDEX SEEK i:Item(workspace, created_at, number)
WHERE i.number > 0 AND i.origin IS NOT NULL AND i.title IN $titles
RETURN i.id AS id
