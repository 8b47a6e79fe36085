// Format 1: the keys and indexes.
CREATE CONSTRAINT format_key IF NOT EXISTS FOR (f:Format) REQUIRE f.product IS UNIQUE;
CREATE CONSTRAINT workspace_key IF NOT EXISTS FOR (w:Workspace) REQUIRE w.name IS UNIQUE;

CREATE CONSTRAINT actor_key IF NOT EXISTS FOR (a:Actor) REQUIRE (a.workspace, a.id) IS UNIQUE;
CREATE INDEX actor_by_name IF NOT EXISTS FOR (a:Actor) ON (a.workspace, a.name);
CREATE INDEX actor_by_age IF NOT EXISTS FOR (a:Actor) ON (a.workspace, a.seq);

CREATE CONSTRAINT item_key IF NOT EXISTS FOR (i:Item) REQUIRE (i.workspace, i.id) IS UNIQUE;
CREATE INDEX item_ready IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.queue, i.rank, i.number);
CREATE INDEX item_by_age IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.created_at, i.number);
CREATE INDEX item_by_priority IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.priority, i.number);
CREATE INDEX item_by_update IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.updated_at, i.number);
CREATE INDEX item_by_holder IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.holder_id);

CREATE CONSTRAINT note_key IF NOT EXISTS FOR (n:Note) REQUIRE (n.workspace, n.id) IS UNIQUE;
CREATE INDEX note_by_item IF NOT EXISTS FOR (n:Note) ON (n.workspace, n.item_id, n.seq);
CREATE INDEX note_current IF NOT EXISTS FOR (n:Note) ON (n.workspace, n.current_key, n.item_id);

CREATE CONSTRAINT claim_key IF NOT EXISTS FOR (c:Claim) REQUIRE (c.workspace, c.seq) IS UNIQUE;

CREATE CONSTRAINT event_key IF NOT EXISTS FOR (e:Event) REQUIRE (e.workspace, e.seq) IS UNIQUE;
CREATE INDEX event_by_item IF NOT EXISTS FOR (e:Event) ON (e.workspace, e.item_id, e.seq);
CREATE INDEX event_by_actor IF NOT EXISTS FOR (e:Event) ON (e.workspace, e.actor_id, e.seq);

CREATE CONSTRAINT receipt_key IF NOT EXISTS FOR (r:Receipt) REQUIRE (r.workspace, r.id) IS UNIQUE;
CREATE INDEX receipt_by_expiry IF NOT EXISTS FOR (r:Receipt) ON (r.expires_at);

CREATE FULLTEXT INDEX search IF NOT EXISTS FOR (n:Item|Note) ON EACH [n.words, n.stems, n.realm]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

CREATE INDEX item_by_role IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.role, i.number);
CREATE INDEX item_held IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.number, i.held_until);

CREATE CONSTRAINT gate_key IF NOT EXISTS FOR (g:Gate) REQUIRE (g.workspace, g.id) IS UNIQUE;
CREATE CONSTRAINT plan_key IF NOT EXISTS FOR (p:Plan) REQUIRE (p.workspace, p.slug) IS UNIQUE;

CREATE CONSTRAINT lease_key IF NOT EXISTS FOR (l:Lease) REQUIRE (l.workspace, l.seq) IS UNIQUE;
CREATE INDEX lease_open IF NOT EXISTS FOR (l:Lease) ON (l.workspace, l.open_resource);
CREATE INDEX lease_by_end IF NOT EXISTS FOR (l:Lease) ON (l.workspace, l.until);

CREATE INDEX actor_by_sponsor IF NOT EXISTS FOR (a:Actor) ON (a.workspace, a.sponsor_id);
CREATE INDEX note_tombstone IF NOT EXISTS FOR (n:Note) ON (n.workspace, n.item_id, n.tombstone);

CREATE CONSTRAINT agent_key IF NOT EXISTS FOR (g:Agent) REQUIRE (g.workspace, g.id) IS UNIQUE;
CREATE INDEX agent_by_age IF NOT EXISTS FOR (g:Agent) ON (g.workspace, g.seq);
CREATE INDEX agent_by_role IF NOT EXISTS FOR (g:Agent) ON (g.workspace, g.agent_role);
CREATE INDEX agent_by_channel IF NOT EXISTS FOR (g:Agent) ON (g.workspace, g.channel_id);
CREATE INDEX inbox_by_item IF NOT EXISTS FOR (n:InboxNote) ON (n.workspace, n.item_id, n.seq);
CREATE INDEX message_by_channel IF NOT EXISTS FOR (m:Message) ON (m.workspace, m.channel_id, m.seq);

// Neo4j plans a query again, for up to seconds, whenever a name in it is first used. So all are
// made now.
UNWIND [
  'Entry', 'Orchestration', 'TaskState'
] AS name CALL db.createLabel(name);
UNWIND [
  'ACKNOWLEDGES', 'AFTER', 'BLOCKS', 'BY', 'CHILD_OF', 'DISCOVERED_FROM', 'DUPLICATES', 'ENTRY',
  'GUARDS', 'IS', 'OF', 'ON', 'RELATES_TO', 'RELIED_ON', 'REPLACES', 'REPORTS_TO', 'SUPERSEDES',
  'TO'
] AS name CALL db.createRelationshipType(name);
UNWIND [
  'access', 'acquired_at', 'actor_id', 'adopted_by_id', 'agent_role', 'announced_seq',
  'assigned_agent_id', 'at', 'available_from', 'before', 'binding', 'body', 'branch',
  'channel_id', 'child', 'children', 'claim_expires_at', 'claim_seq', 'claimed_at',
  'claimed_name', 'closed_gates', 'completed_at', 'complexity', 'config', 'config_fingerprint',
  'content', 'created_at', 'created_by', 'current_key', 'decision', 'description', 'digest',
  'done_children', 'drops', 'end', 'ended_at', 'endorsed_by', 'endorsed_seq', 'endorser_party',
  'executable_path', 'expires_at', 'facts', 'finished_at', 'former_names', 'gates',
  'has_rejections', 'hash', 'head', 'held_until', 'holder_id', 'id', 'import_key', 'is_blank',
  'is_merge_waived', 'is_orchestrated', 'item_id', 'keeper_ids', 'key', 'kind', 'label',
  'last_activity_at', 'last_test_result', 'leased', 'lineage', 'lock', 'manager_id', 'markdown',
  'max_concurrent_tasks', 'merge_failure_reason', 'merge_status', 'merged_at', 'metadata',
  'model', 'moved_seq', 'name', 'needed', 'next_item', 'not_before', 'number', 'open_children',
  'open_resource', 'origin', 'outcome', 'outer_scope_ids', 'parent_id', 'party', 'pass_seqs',
  'passed_by', 'paused_by', 'paused_from', 'placed_by', 'playbook', 'playbook_id',
  'previous_hash', 'priority', 'product', 'provider', 'public_key', 'queue', 'queued_at', 'rank',
  'reason', 'request', 'resource', 'restore', 'results', 'review_seq', 'reviewed_by_person',
  'revision', 'revoked_at', 'role', 'role_definition_ref', 'salt', 'scope_id', 'seq',
  'session_id', 'session_seq', 'session_status', 'settled', 'signature', 'slug', 'speaker',
  'sponsor_id', 'stale_key_seconds', 'stamp', 'started_at', 'status_label', 'steward_focus',
  'submitted_seq', 'summary', 'superseded_by_id', 'supersedes_id', 'tags', 'test_run_count',
  'text', 'title', 'tombstone', 'traits', 'triggers', 'trusted', 'type', 'unblock_at', 'until',
  'updated_at', 'valid_from', 'valid_until', 'verdict', 'verifier', 'version', 'waiting_for',
  'withdrawn_seq', 'worker_mode', 'workers', 'workspace', 'worktree'
] AS name CALL db.createProperty(name);
