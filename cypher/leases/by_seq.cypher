// Leases by the event that took them. Takes $keys. Gives key and record.
UNWIND $keys AS key
MATCH (l:Lease {workspace: $workspace, seq: key}) USING INDEX SEEK l:Lease(workspace, seq)
RETURN key, {{ lease(l) }} AS record
