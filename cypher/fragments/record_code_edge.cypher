// A declared record's edges to commits or files. The field holds one key, a list of them, or null.
CALL (x) {
  MATCH (x)-[old:<type>]->(target) WHERE NOT target.<target_key> IN [] + coalesce(x.<field>, [])
  DELETE old
  WITH target
  {{ delete_if_unused(target) }}
}
CALL (x) {
  UNWIND x.<field> AS key
  MERGE (target:<target> {workspace: $workspace, repository: x.repository, <target_key>: key})
  MERGE (x)-[:<type>]->(target)
}
