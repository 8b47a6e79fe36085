// Makes a workspace with no events, if there is none, for the lock to take. It is in the present
// format, so no migration has to go through its records. Takes $workspace.
OPTIONAL MATCH (f:Format {product: 'workseal'})
MERGE (w:Workspace {name: $workspace})
ON CREATE SET w.seq = 0, w.next_item = 1, w.format = f.version
