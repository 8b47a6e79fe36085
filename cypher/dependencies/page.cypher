// A page of each item's dependencies, in the order added, each with the item at its far end.
// Takes $owners, $incoming, $kinds, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  {{ dependencies_of(d) }}
  WITH d, i WHERE shown AND d.seq > $after[0]
  RETURN d, i ORDER BY d.seq LIMIT $limit
}
RETURN owner, {{ dependency(d) }} AS record, [d.seq] AS cursor, {{ item(i) }} AS item
