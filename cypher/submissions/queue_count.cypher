// Counts the merge queue. Gives total and withheld.
{{ queued_submissions(s) }}
WITH {{ shown(s) }} AND {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
