// Some of the items in WORK or REVIEW, among which the rules find the stalled.
// Takes $filter, $after, $limit. Gives id, cursor, and record, which is null for a withheld item.
UNWIND ['WORK', 'REVIEW'] AS role
CALL (role) {
  MATCH (i:Item) USING INDEX SEEK i:Item(workspace, role, number)
  WHERE i.workspace = $workspace AND i.role = role AND i.number > $after[0] AND {{ matches(i) }}
  RETURN i ORDER BY i.workspace, i.role, i.number LIMIT $limit
}
WITH i ORDER BY i.number LIMIT $limit
RETURN i.id AS id, [i.number] AS cursor, CASE WHEN {{ shown(i) }} THEN {{ item(i) }} END AS record
