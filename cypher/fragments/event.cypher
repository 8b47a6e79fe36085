this {
  .kind, .item_id, .facts, .text, .salt, .digest, .previous_hash, .hash,
  attribution: {{ attribution(this) }}
}
