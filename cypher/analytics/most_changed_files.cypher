// The 50 files that the most landed commits changed, and how many actors wrote those.
MATCH (i:Item)<-[:FOR]-(s:Submission {workspace: $workspace, state: 'LANDED'})-[:CHANGES]->(f:File)
WHERE s.trusted AND i.trusted AND s.is_landing_trusted AND s.inspected_under IS NOT NULL
RETURN f.path AS file, count(*) AS changes, count(DISTINCT s.party) AS authors
ORDER BY changes DESC, file LIMIT 50
