// Counts landings. Takes $states. Gives total and withheld.
{{ landings(l) }}
WITH {{ shown(l) }} AS shown
RETURN {{ counts(shown) }}
