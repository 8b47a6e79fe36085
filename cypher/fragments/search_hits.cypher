// Binds the items and current notes that match $query, best first, each with its item `i`.
// The index is given no limit, since it would cut before the filters have been applied.
CALL db.index.fulltext.queryNodes('search', $query) YIELD node AS this, score
{{ findable(this) }}
