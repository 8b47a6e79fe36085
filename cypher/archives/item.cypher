// A workspace's items, for an export. A parent whose edge and property disagree is given as both,
// so that an edit to either is seen. The fields are named, since they are the format of an export.
// Takes $workspace, $ranges and $limit, and gives key and records, as graph/records/exporting.py says.
UNWIND $ranges AS range
CALL (range) {
  MATCH (x:Item) USING INDEX SEEK x:Item(workspace, id)
  WHERE x.workspace = $workspace AND range[0] <= x.id <= range[1]
  RETURN x, x.id AS key ORDER BY x.workspace, x.id LIMIT $limit
}
WITH key, x {
  .id, .number, .title, .created_by, .version, .type, .priority, .tags, .origin, .parent_id,
  .placed_by, .role, .outcome, .paused_from, .paused_by, .workers, .submitted_seq, .round_seq,
  .waiting_for, .children, .open_children, .queue, .holder_id, .claim_seq, .traits, .complexity,
  .paths, .status_label, .drops, .leased, .done_children, .gates, .closed_gates, .moved_seq,
  .has_rejections, .announced_seq, .is_orchestrated, .merge_status, .is_merge_waived,
  held_until: toString(x.held_until),
  created_at: toString(x.created_at), updated_at: toString(x.updated_at),
  queued_at: toString(x.queued_at), not_before: toString(x.not_before),
  finished_at: toString(x.finished_at), available_from: toString(x.available_from),
  claimed_at: toString(x.claimed_at), claim_expires_at: toString(x.claim_expires_at),
  attribution: {{ attribution(x) }}
} AS item, {{ item_text(x) }} AS text, [(x)-[:CHILD_OF]->(up) | up.id] AS edges
RETURN key, [item {
  .*, text: text,
  parent_id: CASE edges WHEN [id IN [item.parent_id] WHERE id IS NOT NULL] THEN item.parent_id
             ELSE [item.parent_id, edges] END
}] AS records
