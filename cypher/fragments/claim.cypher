this {
  .seq, .item_id, .actor_id, .end, claimed_at: toString(this.claimed_at),
  expires_at: toString(this.expires_at), ended_at: toString(this.ended_at)
}
