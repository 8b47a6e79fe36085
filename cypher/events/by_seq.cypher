// Events by number. Takes $keys. Gives key and record, which is null for a withheld event.
UNWIND $keys AS key
MATCH (e:Event {workspace: $workspace, seq: key})
RETURN key, CASE WHEN {{ shown(e) }} THEN {{ event(e) }} END AS record
