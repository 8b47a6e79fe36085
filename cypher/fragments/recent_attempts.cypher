// Binds the open attempts if $is_open, or else those that were open at any time since $since.
CALL () {
  MATCH (this:Attempt) USING INDEX SEEK this:Attempt(workspace, is_open)
  WHERE this.workspace = $workspace AND this.is_open IN CASE WHEN $is_open THEN [true] ELSE [] END
  RETURN this
  UNION ALL
  UNWIND CASE WHEN $is_open THEN [] ELSE [datetime($since)] END AS since
  MATCH (this:Attempt) USING INDEX SEEK this:Attempt(workspace, until)
  WHERE this.workspace = $workspace AND this.until >= since
  RETURN this
}
WITH this WHERE {{ attempt_matches(this) }}
