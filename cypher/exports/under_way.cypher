// How many records each of a workspace's exports has read. Takes $workspace. Gives done.
MATCH (x:Export {workspace: $workspace}) USING INDEX SEEK x:Export(workspace)
RETURN x.done AS done ORDER BY done DESC
