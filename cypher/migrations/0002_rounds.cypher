// Format 2: rounds of work, undeleting, redacted events, long withdrawals and leaked keys.
// A restore of an older export runs this too, with that workspace's name as $workspace.
CREATE INDEX event_by_source IF NOT EXISTS FOR (e:Event) ON (e.workspace, e.from_id);
CREATE INDEX event_by_withdrawal IF NOT EXISTS FOR (e:Event) ON (e.workspace, e.withdrawal_seq);
CREATE CONSTRAINT leaked_key IF NOT EXISTS FOR (k:LeakedKey) REQUIRE k.id IS UNIQUE;

UNWIND [
  'compromised_at', 'from_id', 'round_seq', 'shadowed', 'withdrawal_seq', 'withdrawals'
] AS name CALL db.createProperty(name);

// An item's present round of work began with its last RETURN or REOPEN.
MATCH (w:Workspace) WHERE $workspace IS NULL OR w.name = $workspace
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = w.name AND e.seq > 0 AND e.kind = 'item.advanced'
  AND (e.facts STARTS WITH '{"trigger":"RETURN"' OR e.facts STARTS WITH '{"trigger":"REOPEN"')
WITH w.name AS name, e.item_id AS id, max(e.seq) AS seq
CALL (name, id, seq) {
  MATCH (i:Item {workspace: name, id: id})
  SET i.round_seq = seq
} IN TRANSACTIONS OF 1000 ROWS;

// A note is `trusted` only while its item is.
MATCH (w:Workspace) WHERE $workspace IS NULL OR w.name = $workspace
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, id)
WHERE i.workspace = w.name AND i.id >= '' AND NOT i.trusted
CALL (i) {
  MATCH (i)<-[:ON]-(n:Note) WHERE n.trusted
  SET n.trusted = false, n.shadowed = true
} IN TRANSACTIONS OF 1000 ROWS;
