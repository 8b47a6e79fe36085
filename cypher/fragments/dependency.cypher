this {
  from_id: startNode(this).id, to_id: endNode(this).id, kind: type(this), .unblock_at,
  attribution: {{ attribution(this) }}
}
