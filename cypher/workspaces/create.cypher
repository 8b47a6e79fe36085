// Makes a workspace with no events, if there is none, for the lock to take. Takes $workspace.
MERGE (w:Workspace {name: $workspace})
ON CREATE SET w.seq = 0, w.next_item = 1
