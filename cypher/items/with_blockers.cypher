// An item and the first page of the dependencies that lead to it, which spares the commonest nested
// read a round trip. Takes $id, $incoming, $kinds, $limit. Gives record, and rows as a page has them.
MATCH (x:Item {workspace: $workspace, id: $id}) WHERE {{ within(x) }} AND {{ shown(x) }}
RETURN {{ item(x) }} AS record, COLLECT {
  WITH $id AS owner
  {{ dependencies_of(d) }}
  WITH d, i WHERE shown
  WITH d, i ORDER BY d.seq LIMIT $limit
  RETURN {record: {{ dependency(d) }}, cursor: [d.seq], item: {{ item(i) }}}
} AS rows
