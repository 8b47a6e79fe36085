// A delegate's scope is sound while it still lies within those of the actors above it.
this {
  .id, .name, .kind, .access, .max_concurrent_tasks, .seq, .sponsor_id, .lineage, .scope_id,
  .outer_scope_ids, expires_at: toString(this.expires_at), revoked_at: toString(this.revoked_at),
  .withdrawal_seq, compromised_at: toString(this.compromised_at),
  is_scope_sound: all(outer IN this.outer_scope_ids WHERE EXISTS {
    MATCH (own:Item {workspace: $workspace, id: this.scope_id})-[:CHILD_OF*]->(top)
    USING INDEX SEEK own:Item(workspace, id)
    WHERE top.id = outer
  })
}
