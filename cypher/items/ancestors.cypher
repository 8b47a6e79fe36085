// The items above each, nearest first, as far as the caller's scope goes.
// Takes $keys. Gives key and record: a list, with null for each that is withheld.
UNWIND $keys AS key
MATCH (start:Item {workspace: $workspace, id: key})
RETURN key, [i IN {{ line_above(start) }} | CASE WHEN {{ shown(i) }} THEN {{ item(i) }} END] AS record
