// Deletes a declared record, with the commits and files that only it pointed to.
CALL (this) {
  WITH this, COLLECT { MATCH (this)-->(named) WHERE named:Commit OR named:File RETURN named } AS shared
  DETACH DELETE this
  WITH shared
  UNWIND shared AS named
  {{ delete_if_unused(named) }}
}
