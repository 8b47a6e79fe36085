// The configuration's text comes along only when it is not the one that the caller has, $known.
this {
  .name, .seq, .head, .next_item, .config_fingerprint, .triggers, .stamp, .withdrawals,
  .large_change, .last_large_id, .is_exporting, .noted,
  config: CASE WHEN this.config_fingerprint = $known THEN null ELSE this.config END
}
