// What only some commands load, kept apart so that the common batch stays light.
// The items here lie below one that write/load gave, so their ancestors are known.
RETURN
  COLLECT {
    UNWIND $subtree AS id
    MATCH (:Item {workspace: $workspace, id: id})<-[:CHILD_OF*]-(i)
    WITH DISTINCT i
    RETURN {{ item(i) }}
  } + COLLECT {
    UNWIND $open_children AS id
    MATCH (parent:Item {workspace: $workspace, id: id})
    CALL (parent) {
      MATCH (parent)<-[:CHILD_OF]-(i) WHERE i.trusted AND i.role <> 'TERMINAL'
      RETURN i ORDER BY i.number LIMIT 100
    }
    RETURN {{ item(i) }}
  } AS items,
  COLLECT {
    UNWIND $incoming AS id
    MATCH (:Item {workspace: $workspace, id: id})<-[{{ dependency_kinds(d) }}]-()
    RETURN {{ dependency(d) }}
  } + COLLECT {
    UNWIND $between AS ids
    MATCH (a:Item {workspace: $workspace, id: ids[0]})
    MATCH (b:Item {workspace: $workspace, id: ids[1]})
    MATCH (a)-[{{ dependency_kinds(d) }}]->(b)
    RETURN {{ dependency(d) }}
  } AS dependencies,
  COLLECT {
    UNWIND $text AS id
    MATCH (i:Item {workspace: $workspace, id: id})
    RETURN {{ item_text(i) }}
  } AS texts,
  COLLECT {
    UNWIND $actor_name AS name
    MATCH (a:Actor {workspace: $workspace, name: name})
    RETURN {{ actor(a) }}
  } AS actors,
  COLLECT {
    UNWIND $used_id AS id
    WITH id WHERE EXISTS {
      MATCH (e:Event {workspace: $workspace, item_id: id})
      USING INDEX SEEK e:Event(workspace, item_id, seq)
      WHERE e.seq > 0
    }
    RETURN id
  } AS used_ids
