// The columns of a hit that may be ranked. Its group is its item with $by_item, and else itself,
// each by the event that made it.
CASE WHEN this:Note THEN 'NOTE' ELSE 'ITEM' END AS kind, this.id AS id, score,
CASE WHEN this:Note AND NOT $by_item THEN this.seq ELSE i.number END AS group
