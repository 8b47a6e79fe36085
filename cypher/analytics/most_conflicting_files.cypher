// The 50 files in which commits most often conflicted with the target.
MATCH (s:Submission {workspace: $workspace, state: 'RETURNED'})-[:CONFLICTS_IN]->(f:File)
MATCH (s)-[:FOR]->(i:Item) WHERE s.trusted AND i.trusted
MATCH (returned:Event {workspace: $workspace, seq: s.returned_seq}) WHERE returned.trusted
RETURN f.path AS file, count(*) AS conflicts, count(DISTINCT i) AS items
ORDER BY conflicts DESC, file LIMIT 50
