// A workspace's items, for an export. A parent whose edge and property disagree is given as both,
// so that an edit to either is seen. Takes $workspace. Gives record.
MATCH (x:Item) USING INDEX SEEK x:Item(workspace, id)
WHERE x.workspace = $workspace AND x.id >= ''
WITH x ORDER BY x.workspace, x.id
WITH {{ item(x) }} AS item, {{ item_text(x) }} AS text, [(x)-[:CHILD_OF]->(up) | up.id] AS edges
RETURN item {
  .*, text: text,
  parent_id: CASE edges WHEN [id IN [item.parent_id] WHERE id IS NOT NULL] THEN item.parent_id
             ELSE [item.parent_id, edges] END
} AS record
