// Its text comes as far as the read wants it (graph/read/long_text.py).
this {
  .kind, .item_id, .facts, .salt, .digest, .previous_hash, .hash,
  text: CASE WHEN $no_text THEN null WHEN size(this.text) > $longest THEN size(this.text) ELSE this.text END,
  attribution: {{ attribution(this) }}
}
