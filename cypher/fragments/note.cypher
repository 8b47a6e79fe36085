this {
  .id, .item_id, .key, .is_blank, .party, .body, .salt, .signature, .public_key, .import_key,
  .supersedes_id, .superseded_by_id, created_at: toString(this.created_at),
  attribution: {{ attribution(this) }}
}
