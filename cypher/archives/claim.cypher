// A workspace's claims, for an export. Takes $workspace. Gives record.
MATCH (x:Claim) USING INDEX SEEK x:Claim(workspace, seq)
WHERE x.workspace = $workspace AND x.seq >= 0
WITH x ORDER BY x.workspace, x.seq
RETURN {{ claim(x) }} AS record
