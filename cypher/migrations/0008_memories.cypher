// Format 8: memories, and what each attempt was briefed with.
CREATE INDEX memory_by_age IF NOT EXISTS FOR (m:Memory) ON (m.workspace, m.seq);

UNWIND ['BRIEFED_WITH'] AS name CALL db.createRelationshipType(name);

UNWIND [
  'by_person', 'event_seqs', 'forgotten_seq', 'learnt_on', 'outdated_seq', 'paths', 'pinned_seq',
  'under'
] AS name CALL db.createProperty(name);
