// The records of one declared kind that have any of $keys in an indexed field. Takes $workspace.
UNWIND $keys AS key
MATCH (x:<label> {workspace: $workspace, <field>: key})
USING INDEX SEEK x:<label>(workspace, <field>)
RETURN collect({{ <name>(x) }}) AS records
