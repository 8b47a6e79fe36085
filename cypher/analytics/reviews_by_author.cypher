// How each actor's notes fared in review.
MATCH (n:Note {workspace: $workspace})-[:BY]->(a:Actor)
WHERE n.id IS NOT NULL AND n.decision IS NOT NULL
RETURN a.name AS author, count(CASE WHEN n.decision = 'APPROVE' THEN 1 END) AS approved,
  count(CASE WHEN n.decision = 'REJECT' THEN 1 END) AS rejected
ORDER BY rejected DESC, author
