// Whether an item is in scope and passes $filter: a list of tests, of which each names the next
// (rules/work/filters.py). A test of a property that the item lacks fails, so `not` passes it.
{{ within(this) }} AND ($filter IS NULL OR -1 = reduce(due = $filter.first, test IN $filter.tests |
  CASE WHEN test.number <> due THEN due WHEN {{ passes_test(this) }} THEN test.yes ELSE test.no END
))
