// A page of what each item reaches, nearest first.
// Takes $owners, $way, $depth, $filter, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  {{ reached_items(i) }}
  WITH i, depth WHERE depth > $after[0] OR (depth = $after[0] AND i.number > $after[1])
  RETURN i, depth ORDER BY depth, i.number LIMIT $limit
}
RETURN owner, {{ item(i) }} AS record, [depth, i.number] AS cursor
