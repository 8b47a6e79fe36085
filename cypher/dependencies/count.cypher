// The counts for dependencies/page.
UNWIND $owners AS owner
{{ dependencies_of(d) }}
RETURN owner, {{ counts(shown) }}
