// The counts for dependencies/page.
UNWIND $owners AS owner
{{ linked(d) }}
RETURN owner, {{ tally(shown) }}
