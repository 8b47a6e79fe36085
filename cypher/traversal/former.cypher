// The items that at $time may have been children of $parents, or have had a dependency from
// $sources. Only their own events can tell for sure. Takes $limit. Gives ids.
CALL () {
  UNWIND $parents AS id
  MATCH (e:Event {workspace: $workspace, parent_id: id}) USING INDEX SEEK e:Event(workspace, parent_id)
  RETURN e.item_id AS far_id, e.at AS logged_at
  UNION ALL
  UNWIND $sources AS id
  MATCH (near:Item {workspace: $workspace, id: id}) USING INDEX SEEK near:Item(workspace, id)
  MATCH (near)-[{{ dependency_kinds(d) }}]->(far)
  RETURN far.id AS far_id, d.at AS logged_at
  UNION ALL
  UNWIND $sources AS id
  MATCH (e:Event {workspace: $workspace, from_id: id}) USING INDEX SEEK e:Event(workspace, from_id)
  WHERE e.at > $time
  RETURN e.item_id AS far_id, $time AS logged_at
}
// An imported item is older than its events.
WITH far_id WHERE logged_at <= $time OR NOT EXISTS {
  MATCH (i:Item {workspace: $workspace, id: far_id}) USING INDEX SEEK i:Item(workspace, id)
  WHERE i.created_at > $time
}
WITH DISTINCT far_id LIMIT $limit
RETURN collect(far_id) AS ids
