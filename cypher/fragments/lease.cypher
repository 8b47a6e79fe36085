this {
  .seq, .item_id, .actor_id, .resource, .end, acquired_at: toString(this.acquired_at),
  expires_at: toString(this.expires_at), ended_at: toString(this.ended_at)
}
