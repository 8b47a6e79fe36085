// Binds the open submissions whose item `i` is in REVIEW, and in scope.
MATCH (this:Submission {workspace: $workspace, state: 'OPEN'})
USING INDEX SEEK this:Submission(workspace, state)
MATCH (this)-[:FOR]->(i)
WHERE i.role = 'REVIEW' AND this.seq > coalesce(i.round_seq, 0) AND {{ within(i) }}
