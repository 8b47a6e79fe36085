// The configuration's text comes along only when it is not the one that the caller has, $known.
this {
  .name, .seq, .head, .next_item, .config_fingerprint, .triggers, .stamp, .withdrawals,
  config: CASE WHEN this.config_fingerprint = $known THEN null ELSE this.config END
}
