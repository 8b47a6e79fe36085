// How often each actor reviewed another's notes and submitted work, with the delegates of both.
// A rejected note is never `trusted`, so notes are left out as in reviews-by-author.
CALL () {
  MATCH (reviewer:Actor {workspace: $workspace})-[review:REVIEWED]->(n:Note)-[:ON]->(i:Item)
  WHERE reviewer.id IS NOT NULL AND review.trusted AND i.trusted
    AND (n.withdrawn_seq IS NULL OR n.endorsed_seq IS NOT NULL)
  MATCH (n)-[:BY]->(author:Actor)
  RETURN reviewer, author, true AS is_note, review.decision = 'APPROVE' AS approves
  UNION ALL
  MATCH (i:Item)<-[:FOR]-(d:ReviewDecision {workspace: $workspace})-[:BY]->(reviewer:Actor)
  WHERE d.seq > 0 AND d.trusted AND i.trusted
  // Work with no commit is by whoever last submitted it, unless a cascade did that.
  WITH reviewer, d, coalesce(head([(d)-[:REVIEWS]->(s:Submission) | s]), head(COLLECT {
    MATCH (move:Event)-[:ABOUT]->(i)
    WHERE move.seq < d.seq AND move.to_role = 'REVIEW' AND move.trigger <> 'RESUME'
    RETURN move ORDER BY move.seq DESC
  })) AS work
  WHERE work.trusted AND work.caused_by IS NULL
  MATCH (author:Actor {workspace: $workspace, id: work.actor_id})
  RETURN reviewer, author, false AS is_note, d.approves AS approves
}
MATCH (r:Actor {workspace: $workspace, id: coalesce(last(reviewer.lineage), reviewer.id)})
MATCH (a:Actor {workspace: $workspace, id: coalesce(last(author.lineage), author.id)})
WITH r, a, count(*) AS reviews, count(CASE WHEN approves THEN 1 END) AS approved,
  count(CASE WHEN is_note THEN 1 END) AS of_notes
RETURN r.name AS reviewer, a.name AS author, reviews, approved, of_notes,
  reviews - of_notes AS of_work
ORDER BY reviews DESC, reviewer, author
