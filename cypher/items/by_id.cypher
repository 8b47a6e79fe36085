// Items by id. Takes $keys. Gives key and record, which is null for a withheld item.
UNWIND $keys AS key
MATCH (i:Item {workspace: $workspace, id: key}) WHERE {{ within(i) }}
RETURN key, CASE WHEN {{ shown(i) }} OR key IN $own THEN {{ item(i) }} END AS record
