// `.*` reads a node's properties in one pass, where naming them takes a pass for each. It is the
// cheaper way even with 8 kB of description, which is read only to be dropped.
this {
  .*, summary: null, description: null, metadata: null, metadata_pairs: null,
  links: null, words: null, stems: null, realm: null, wording: null, lane: null,
  text_size: CASE WHEN $weighs_items THEN {{ text_size(this) }} END,
  at: toString(this.at), held_until: toString(this.held_until),
  created_at: toString(this.created_at), updated_at: toString(this.updated_at),
  queued_at: toString(this.queued_at), not_before: toString(this.not_before),
  finished_at: toString(this.finished_at), available_from: toString(this.available_from),
  claimed_at: toString(this.claimed_at), claim_expires_at: toString(this.claim_expires_at)
}
