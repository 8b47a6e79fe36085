// Records how far an export has come. Takes $workspace, $id, $done. Gives a row unless it has ended.
MATCH (x:Export {workspace: $workspace}) USING INDEX SEEK x:Export(workspace) WHERE x.id = $id
SET x.done = $done, x.seen_at = datetime()
RETURN x.id AS id
