this {
  .*, from_id: startNode(this).id, to_id: endNode(this).id, kind: type(this), at: toString(this.at)
}
