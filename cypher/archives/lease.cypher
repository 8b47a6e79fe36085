// A workspace's leases, for an export. Takes $workspace. Gives record.
MATCH (x:Lease) USING INDEX SEEK x:Lease(workspace, seq)
WHERE x.workspace = $workspace AND x.seq >= 0
WITH x ORDER BY x.workspace, x.seq
RETURN {{ lease(x) }} AS record
