// Tests that failed and then passed on the same commit: in a landing, or in a later check of it.
CALL () {
  MATCH (l:Landing {workspace: $workspace}) WHERE l.seq > 0 AND l.trusted
  UNWIND l.flaky_tests AS test
  RETURN test, l.tip AS commit
  UNION
  MATCH (c:Check {workspace: $workspace})-[:FOR]->(i:Item)
  WHERE c.seq > 0 AND c.trusted AND i.trusted AND NOT c.passed AND EXISTS {
    MATCH (c)-[:TESTED]->(:Commit)<-[:TESTED]-(later:Check)
    WHERE later.trusted AND later.passed AND later.seq > c.seq AND later.definition = c.definition
  }
  UNWIND c.failed_tests AS test
  RETURN test, c.commit AS commit
}
RETURN test, count(*) AS commits
ORDER BY commits DESC, test
