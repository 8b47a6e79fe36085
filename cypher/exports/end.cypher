// Ends an export, and with the last one the noting of changes. Run under the write lock.
// Takes $workspace, $id, $stamp. Gives a row if that was the last.
CALL () {
  MATCH (x:Export {workspace: $workspace}) USING INDEX SEEK x:Export(workspace) WHERE x.id = $id
  DELETE x
}
MATCH (w:Workspace {name: $workspace})
WHERE NOT EXISTS { MATCH (x:Export {workspace: $workspace}) USING INDEX SEEK x:Export(workspace) }
SET w.is_exporting = null, w.stamp = $stamp
RETURN w.name AS name
