// Binds the dependencies of `owner` of the $kinds, with the item `i` at their far end.
MATCH (near:Item {workspace: $workspace, id: owner})
CALL (near) {
  WITH near WHERE $incoming MATCH (near)<-[{{ dependency_kinds(this) }}]-(i) RETURN this, i
  UNION ALL
  WITH near WHERE NOT $incoming MATCH (near)-[{{ dependency_kinds(this) }}]->(i) RETURN this, i
}
WITH owner, this, i, {{ shown(this) }} AND {{ shown(i) }} AS shown
WHERE ($kinds IS NULL OR type(this) IN $kinds) AND {{ within(i) }}
