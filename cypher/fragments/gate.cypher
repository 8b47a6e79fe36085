this {
  .id, .item_id, .kind, .label, .before, .keeper_ids, .needed, .pass_seqs, .passed_by,
  attribution: {{ attribution(this) }}
}
