// Format 8: memories, and what each attempt was briefed with.
CREATE INDEX memory_by_age IF NOT EXISTS FOR (m:Memory) ON (m.workspace, m.seq);
CREATE INDEX memory_by_pin IF NOT EXISTS FOR (m:Memory) ON (m.workspace, m.pinned_seq);
CREATE INDEX memory_by_subtree IF NOT EXISTS FOR (m:Memory) ON (m.workspace, m.under);
CREATE INDEX memory_by_item IF NOT EXISTS FOR (m:Memory) ON (m.workspace, m.learnt_on);

UNWIND ['BRIEFED_WITH'] AS name CALL db.createRelationshipType(name);

UNWIND [
  'by_person', 'event_seqs', 'forgotten_seq', 'learnt_on', 'outdated_seq', 'paths', 'pinned_seq',
  'under'
] AS name CALL db.createProperty(name);
