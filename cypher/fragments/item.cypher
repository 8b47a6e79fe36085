this {
  .id, .number, .title, .created_by, .version, .type, .priority, .tags, .origin, .parent_id,
  .placed_by, .role, .outcome, .paused_from, .paused_by, .workers, .submitted_seq,
  .waiting_for, .children, .open_children, .queue, .holder_id, .claim_seq, .traits, .complexity,
  .status_label, .drops, .leased, .done_children, .gates, .closed_gates, .moved_seq, .has_rejections,
  .announced_seq, .is_orchestrated, .merge_status, .is_merge_waived,
  held_until: toString(this.held_until),
  created_at: toString(this.created_at), updated_at: toString(this.updated_at),
  queued_at: toString(this.queued_at), not_before: toString(this.not_before),
  finished_at: toString(this.finished_at), available_from: toString(this.available_from),
  claimed_at: toString(this.claimed_at), claim_expires_at: toString(this.claim_expires_at),
  attribution: {{ attribution(this) }}
}
