this {
  .id, .item_id, .key, .is_blank, .party, .endorser_party, .decision, .review_seq,
  .reviewed_by_person, valid_from: toString(this.valid_from),
  valid_until: toString(this.valid_until), attribution: {{ note_attribution(this) }}
}
