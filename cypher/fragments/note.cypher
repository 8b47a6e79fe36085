this {
  .id, .item_id, .key, .is_blank, .party, .endorser_party, .decision, .review_seq,
  .reviewed_by_person, valid_from: toString(this.valid_from),
  valid_until: toString(this.valid_until), attribution: {{ note_attribution(this) }},
  body: {{ body(this) }},
  .salt, .signature, .public_key, .import_key, .tombstone, .supersedes_id,
  .superseded_by_id, created_at: toString(this.created_at),
  memory: CASE WHEN this:Memory THEN this {
    .paths, .learnt_on, .by_person, .event_seqs, .forgotten_seq, .pinned_seq, .outdated_seq
  } END
}
