// A workspace's own record, for an export. Takes $workspace. Gives record.
MATCH (w:Workspace {name: $workspace})
RETURN w {
  .name, .former_names, .seq, .head, .next_item, .config, .config_fingerprint, .triggers
} AS record
