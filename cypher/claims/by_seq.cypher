// Claims by the event that took them. Takes $keys. Gives key and record.
UNWIND $keys AS key
MATCH (c:Claim {workspace: $workspace, seq: key})
RETURN key, {{ claim(c) }} AS record
