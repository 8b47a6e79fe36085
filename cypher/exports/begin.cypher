// Makes every save note what it changes. The new stamp tells each writer so.
// Run under the write lock. Takes $workspace, $id, $stamp.
MATCH (w:Workspace {name: $workspace})
CREATE (:Export {workspace: $workspace, id: $id, done: 0, seen_at: datetime()})
SET w.is_exporting = true, w.stamp = $stamp
