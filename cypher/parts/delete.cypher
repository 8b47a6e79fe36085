// Deletes some of the parts up to $last. Takes $workspace, $of. Gives a row if it found any.
MATCH (p:Part {workspace: $workspace, of: $of}) USING INDEX SEEK p:Part(workspace, of, number)
WHERE p.number <= $last
WITH p LIMIT 50
DELETE p
WITH count(*) AS deleted WHERE deleted > 0
RETURN deleted
