// A workspace and the caller's enrolment in it, for a read.
// Takes $workspace, $known, $caller_id. Gives workspace, actor and terms, or no row.
{{ access_terms(terms) }}
RETURN {{ workspace(w) }} AS workspace, {{ actor(a) }} AS actor, terms
