// The items above each, nearest first, as far as the caller's scope goes.
// Takes $keys. Gives key and record: a list, with null for each that is withheld.
UNWIND $keys AS key
MATCH (start:Item {workspace: $workspace, id: key})
{{ line_above(start) }}
RETURN key, [i IN above | CASE WHEN {{ shown(i) }} THEN {{ item(i) }} END] AS record
