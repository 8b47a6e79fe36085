// Binds the workspace's memories.
MATCH (this:Memory) USING INDEX SEEK this:Memory(workspace, seq)
WHERE this.workspace = $workspace AND this.seq > 0
