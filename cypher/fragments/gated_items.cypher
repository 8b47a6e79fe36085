// Binds the unfinished items that have a gate.
MATCH (gate:Gate) USING INDEX SEEK gate:Gate(workspace, id)
WHERE gate.workspace = $workspace AND gate.id IS NOT NULL AND {{ shown(gate) }}
MATCH (gate)-[:GUARDS]->(this) WHERE this.role <> 'TERMINAL' AND {{ within(this) }}
WITH DISTINCT this
