// How each actor's notes fared in review, with its delegates'. A rejected note is never `trusted`,
// so this leaves out only those that were withdrawn, and those whose item is withheld or deleted.
MATCH (i:Item)<-[:ON]-(n:Note {workspace: $workspace})-[:BY]->(author:Actor)
WHERE n.id IS NOT NULL AND n.decision IS NOT NULL AND i.trusted
  AND (n.withdrawn_seq IS NULL OR n.endorsed_seq IS NOT NULL)
MATCH (a:Actor {workspace: $workspace, id: coalesce(last(author.lineage), author.id)})
RETURN a.name AS author, count(CASE WHEN n.decision = 'APPROVE' THEN 1 END) AS approved,
  count(CASE WHEN n.decision = 'REJECT' THEN 1 END) AS rejected
ORDER BY rejected DESC, author
