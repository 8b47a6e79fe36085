// The parts from $first to $last, in order. Takes $workspace, $of. Gives data.
MATCH (p:Part {workspace: $workspace, of: $of}) USING INDEX SEEK p:Part(workspace, of, number)
WHERE $first <= p.number <= $last
RETURN p.data AS data ORDER BY p.number
